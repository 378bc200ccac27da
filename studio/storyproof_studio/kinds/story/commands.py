"""A story's own commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from storyproof.drafting.parts import Ask
from storyproof.kinds.story.schema import NODES
from storyproof_studio.files.project_files import Files
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.go_to_node import go_to_node
from storyproof_studio.kinds.story.manuscripts.commands import choose_manuscript
from storyproof_studio.kinds.story.playtest import tester_commands
from storyproof_studio.kinds.story.script.line_actions import play_from_cursor
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.draft_commands import draft_command

_Key = QKeySequence.StandardKey


def story_commands(workspace: StoryWorkspace, files: Files) -> list[Command]:
    def select_all() -> None:
        workspace.selection.select(workspace.document.content[NODES])

    return [
        Command("add_node", "&Add node", workspace.add_node, ("Ctrl+Shift+N",), "card-plus-outline"),
        Command(
            "rename", "Re&name", workspace.rename_selected, ("F2",), "form-textbox", workspace.has_one_node
        ),
        Command(
            "duplicate",
            "Du&plicate",
            workspace.duplicate_selected,
            ("Ctrl+D",),
            "content-copy",
            workspace.has_nodes,
        ),
        Command(
            "delete",
            "&Delete",
            workspace.delete_selected,
            ("Del", "Backspace"),
            "trash-can-outline",
            workspace.has_nodes,
            True,
        ),
        Command("select_all", "Select a&ll", select_all, (_Key.SelectAll,), is_editor_only=True),
        Command("make_start", "Make this the &start", workspace.make_start, needs=workspace.has_one_node),
        Command("arrange", "Arran&ge", workspace.arrange, ("Ctrl+L",), "sitemap-outline"),
        Command("graph", "&Story", workspace.enter_graph, ("Ctrl+1",), "graph-outline"),
        Command("zoom_in", "Zoom &in", lambda: workspace.zoom(1), (_Key.ZoomIn, "Ctrl+=")),
        Command("zoom_out", "Zoom &out", lambda: workspace.zoom(-1), (_Key.ZoomOut,)),
        Command("zoom_reset", "&Actual size", lambda: workspace.zoom(0), ("Ctrl+0",)),
        Command(
            "fit",
            "Show the &whole story",
            lambda: workspace.canvas.fit(),
            ("Ctrl+9",),
            "fit-to-screen-outline",
        ),
        Command("prose", "&Focus on the prose", workspace.toggle_focus, ("F11",), "feather"),
        Command(
            "go_to",
            "&Go to node…",
            lambda: go_to_node(workspace.editors, workspace.document),
            ("Ctrl+P",),
            "crosshairs",
            workspace.is_outside_strings,
        ),
        Command(
            "back",
            "&Back",
            lambda: workspace.travel(-1),
            ("Alt+Left",),
            "arrow-left",
            partial(workspace.can_travel, -1),
            is_icon_only=True,
        ),
        Command(
            "forward",
            "Fo&rward",
            lambda: workspace.travel(1),
            ("Alt+Right",),
            "arrow-right",
            partial(workspace.can_travel, 1),
            is_icon_only=True,
        ),
        Command("import_draft", "Import a &draft…", lambda: choose_manuscript(workspace, files.folder)),
        Command("export_page", "Export a we&b page…", lambda: files.export(".html")),
        Command("export_script", "Export a scri&pt for proofreading…", lambda: files.export(".docx")),
        *_testing_commands(workspace),
        *_drafting_commands(workspace),
    ]


def _drafting_commands(workspace: StoryWorkspace) -> list[Command]:
    node_tasks = {
        "expand": "&Expand into a branch with AI…",
        "choices": "Suggest &choices with AI…",
        "dialogue": "Draft a character and &dialogue…",
        "rewrite": "&Rewrite with AI…",
    }
    return [
        *(
            draft_command(workspace, task, title, Ask(task=task), workspace.has_one_node)
            for task, title in node_tasks.items()
        ),
        draft_command(workspace, "premise", "Start from a &premise…", Ask(task="premise")),
    ]


def _testing_commands(workspace: StoryWorkspace) -> list[Command]:
    def with_dialogs(command: Callable[[QWidget, StoryDocument], object]) -> Callable[[], object]:
        return lambda: command(workspace.editors, workspace.document)

    def in_panel(name: str, then: Callable[[], object]) -> Callable[[], object]:
        def run() -> None:
            workspace.show_panel(name)
            then()

        return run

    session = workspace.document.playtest

    def play_here() -> None:
        if (pane := workspace.script_pane) and pane.editor.hasFocus():
            play_from_cursor(pane.editor)
        else:
            tester_commands.play_from_selected(workspace.editors, workspace.document)

    def save_run() -> None:
        if tester_commands.save_run(workspace.editors, workspace.document):
            workspace.show_panel("Saved playtests")

    return [
        Command("play", "&Play", session.start, ("F5",), "play"),
        Command("play_again", "Start a&gain", session.start_again, ("Ctrl+F5",), "restart"),
        Command(
            "play_here",
            "Play from &here",
            play_here,
            ("F6",),
            "play-box-outline",
            workspace.has_one_node,
        ),
        Command(
            "play_when",
            "Play from here, &with…",
            with_dialogs(tester_commands.play_from_selected_when),
            ("Shift+F6",),
            needs=workspace.has_one_node,
        ),
        Command(
            "step_back", "Step &back", lambda: session.step(-1), ("F7",), "step-backward", workspace.has_run
        ),
        Command(
            "step_on", "Step &forward", lambda: session.step(1), ("F8",), "step-forward", workspace.has_run
        ),
        Command("stop", "&Stop", session.stop, ("Shift+F5",), "stop"),
        Command("debug", "&Debugger", lambda: workspace.show_panel("Debugger"), ("F12",), "bug-outline"),
        Command(
            "breakpoint",
            "Brea&kpoint on or off",
            lambda: tester_commands.toggle_breakpoints(workspace.document),
            ("F9",),
            needs=workspace.has_nodes,
        ),
        Command(
            "save_run",
            "Sa&ve as a playtest…",
            save_run,
            icon="bookmark-plus-outline",
            needs=workspace.has_run,
        ),
        Command(
            "cover",
            "Write playtests for &every choice",
            in_panel("Saved playtests", lambda: workspace.playtests.cover()),
        ),
        Command(
            "autoplay",
            "&Autoplay",
            in_panel("Autoplay", lambda: workspace.autoplay.play()),
            icon="robot-outline",
        ),
        Command(
            "copy_report",
            "&Copy as bug report",
            lambda: tester_commands.copy_bug_report(workspace.document),
            needs=workspace.has_run,
        ),
        Command("paste_report", "Pas&te a bug report", with_dialogs(tester_commands.paste_bug_report)),
    ]
