"""The commands that offer a draft. None of them sends anything."""

from functools import partial

from storyproof.drafting.parts import Ask
from storyproof_studio.shell.command import Command, Needs
from storyproof_studio.shell.workspace import Workspace


def draft_command(workspace: Workspace, name: str, title: str, ask: Ask, needs: Needs = None) -> Command:
    return Command(f"draft_{name}", title, partial(workspace.document.drafting.wanted.emit, ask), needs=needs)


def record_draft_commands(workspace: Workspace, titles: dict[str, str]) -> list[Command]:
    """`titles` has a command's title for each sort of record."""
    return [
        draft_command(workspace, sort, title, Ask(task="record", record=sort))
        for sort, title in titles.items()
    ]


def drafting_commands(workspace: Workspace) -> list[Command]:
    def translate() -> None:
        workspace.document.drafting.wanted.emit(
            Ask(task="translate", pack=workspace.strings.view_state.pack_id)
        )

    return [
        Command("draft_translate", "&Translate a pack with AI…", translate),
        Command(
            "drafts",
            "Show the Draft p&anel",
            lambda: workspace.show_panel("Draft"),
            ("Ctrl+Shift+D",),
            "creation",
        ),
    ]
