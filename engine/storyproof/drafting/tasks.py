"""Which task answers an ask. A kind lists its tasks by name in its `drafting/tasks.py`."""

from typing import cast

from storyproof.base.errors import EditError
from storyproof.base.wording import listed
from storyproof.drafting.parts import Ask
from storyproof.drafting.records import DraftRecord
from storyproof.drafting.task import DraftTask
from storyproof.drafting.translation import Translate
from storyproof.model.content import Content
from storyproof.registry import kind_id_of, load_part


def tasks_for(content: Content) -> dict[str, type[DraftTask]]:
    return cast(dict[str, type[DraftTask]], load_part(kind_id_of(content), "drafting.tasks"))


def sorts_for(content: Content) -> list[str]:
    """The sorts of record that can be drafted."""
    task = tasks_for(content).get("record")
    return list(task.sorts) if task and issubclass(task, DraftRecord) else []


def task_for(content: Content, ask: Ask) -> DraftTask:
    tasks = tasks_for(content)
    if ask.task not in tasks:
        raise EditError(f"This kind of game has no {ask.task} drafts; it has {listed(tasks, 'and')}.")
    if ask.task == "fix" and ask.finding is None:
        raise EditError("Pick the problem to fix.")
    return (Translate if ask.finding and ask.finding.pack else tasks[ask.task])(content, ask)
