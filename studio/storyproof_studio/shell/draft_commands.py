"""The commands that offer a draft. None of them sends anything."""

from collections.abc import Callable
from functools import partial

from storyproof.drafting.parts import Ask
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.workspace import Workspace


def drafting_commands(workspace: Callable[[], Workspace]) -> list[Command]:
    def offer(task: str, record: str = "") -> None:
        pack_id = workspace().strings.view_state.pack_id if task == "translate" else None
        workspace().document.drafting.wanted.emit(
            Ask(task=task, node=workspace().selection.only, pack=pack_id, record=record)
        )

    at_a_node = {
        "expand": "&Expand into a branch with AI…",
        "choices": "Suggest &choices with AI…",
        "dialogue": "Draft a character and &dialogue…",
        "rewrite": "&Rewrite with AI…",
    }
    records = {
        "building": "Draft a &building…",
        "guest": "Draft a &guest…",
        "incident": "Draft an &incident…",
    }
    return [
        *(
            Command(f"draft_{task}", title, partial(offer, task), needs="one node", kind="story")
            for task, title in at_a_node.items()
        ),
        Command("draft_premise", "Start from a &premise…", partial(offer, "premise"), kind="story"),
        *(
            Command(f"draft_{sort}", title, partial(offer, "record", sort), kind="world")
            for sort, title in records.items()
        ),
        *(
            Command(f"draft_{sort}", title, partial(offer, "record", sort), kind="simulation")
            for sort, title in (("job", "Draft a &job…"), ("event", "Draft an &event…"))
        ),
        Command("draft_translate", "&Translate a pack with AI…", partial(offer, "translate")),
        Command(
            "drafts",
            "Show the Draft p&anel",
            lambda: workspace().show_panel("Draft"),
            ("Ctrl+Shift+D",),
            "creation",
        ),
    ]


AT_A_NODE = ("draft_expand", "draft_choices", "draft_dialogue", "draft_rewrite")
MENU = (
    *AT_A_NODE,
    "draft_premise",
    "draft_building",
    "draft_guest",
    "draft_incident",
    "draft_job",
    "draft_event",
    "draft_translate",
    None,
    "drafts",
    "model",
)
