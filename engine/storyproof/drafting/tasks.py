"""Which task answers an ask."""

from storyproof.base.errors import EditError
from storyproof.base.wording import listed
from storyproof.drafting.parts import Ask
from storyproof.drafting.records import DraftRecord
from storyproof.drafting.task import Task
from storyproof.drafting.translation import Translate
from storyproof.kinds import is_story
from storyproof.kinds.story.drafting.fixes import FixStory
from storyproof.kinds.story.drafting.node_drafts import Choices, Dialogue, Expand, Rewrite
from storyproof.kinds.story.drafting.premise import Premise
from storyproof.model.content import Content

_STORY: dict[str, type[Task]] = {
    "expand": Expand,
    "choices": Choices,
    "dialogue": Dialogue,
    "rewrite": Rewrite,
    "premise": Premise,
    "translate": Translate,
    "fix": FixStory,
}
_RECORDS: dict[str, type[Task]] = {"record": DraftRecord, "translate": Translate, "fix": DraftRecord}
TASK_NAMES = tuple(_STORY | _RECORDS)


def tasks_for(content: Content) -> dict[str, type[Task]]:
    return _STORY if is_story(content) else _RECORDS


def task_for(content: Content, ask: Ask) -> Task:
    tasks = tasks_for(content)
    if ask.task not in tasks:
        raise EditError(f"This kind of game has no {ask.task} drafts; it has {listed(tasks, 'and')}.")
    if ask.task == "fix" and ask.finding is None:
        raise EditError("Pick the problem to fix.")
    return (Translate if ask.finding and ask.finding.pack else tasks[ask.task])(content, ask)
