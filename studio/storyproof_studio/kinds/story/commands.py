"""A story's own commands."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from storyproof.kinds.story.schema import NODES
from storyproof_studio.document.document import Document
from storyproof_studio.document.playtest_session import Playing
from storyproof_studio.kinds.story.playtest import tester_commands
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.command_palette import go_to_node

_Key = QKeySequence.StandardKey


def story_commands(workspace: Callable[[], StoryWorkspace]) -> list[Command]:
    def select_all() -> None:
        workspace().selection.select(workspace().document.content[NODES])

    return [
        Command(
            "add_node", "&Add node", lambda: workspace().add_node(), ("Ctrl+Shift+N",), "card-plus-outline"
        ),
        Command(
            "rename", "Re&name", lambda: workspace().rename_selected(), ("F2",), "form-textbox", "one node"
        ),
        Command(
            "duplicate",
            "Du&plicate",
            lambda: workspace().duplicate_selected(),
            ("Ctrl+D",),
            "content-copy",
            "nodes",
        ),
        Command(
            "delete",
            "&Delete",
            lambda: workspace().delete_selected(),
            ("Del", "Backspace"),
            "trash-can-outline",
            "nodes",
            True,
        ),
        Command("select_all", "Select a&ll", select_all, (_Key.SelectAll,), on_cards=True),
        Command("make_start", "Make this the &start", lambda: workspace().make_start(), needs="one node"),
        Command("arrange", "Arran&ge", lambda: workspace().arrange(), ("Ctrl+L",), "sitemap-outline"),
        Command("graph", "&Story", lambda: workspace().enter_graph(), ("Ctrl+1",), "graph-outline"),
        Command("zoom_in", "Zoom &in", lambda: workspace().zoom(1), (_Key.ZoomIn, "Ctrl+=")),
        Command("zoom_out", "Zoom &out", lambda: workspace().zoom(-1), (_Key.ZoomOut,)),
        Command("zoom_reset", "&Actual size", lambda: workspace().zoom(0), ("Ctrl+0",)),
        Command(
            "fit",
            "Show the &whole story",
            lambda: workspace().canvas.fit(),
            ("Ctrl+9",),
            "fit-to-screen-outline",
        ),
        Command("prose", "&Focus on the prose", lambda: workspace().toggle_focus(), ("F11",), "feather"),
        Command(
            "go_to",
            "&Go to node…",
            lambda: go_to_node(workspace().editors, workspace().document),
            ("Ctrl+P",),
            "crosshairs",
            "not strings",
        ),
        Command("back", "&Back", lambda: workspace().travel(-1), ("Alt+Left",), "arrow-left", "back"),
        Command(
            "forward", "Fo&rward", lambda: workspace().travel(1), ("Alt+Right",), "arrow-right", "forward"
        ),
        *_testing_commands(workspace),
    ]


def _testing_commands(workspace: Callable[[], StoryWorkspace]) -> list[Command]:
    def asking(command: Callable[[QWidget, Document], object]) -> Callable[[], object]:
        return lambda: command(workspace().editors, workspace().document)

    def in_panel(name: str, then: Callable[[], object]) -> Callable[[], object]:
        def run() -> None:
            workspace().show_panel(name)
            then()

        return run

    def playing() -> Playing:
        return workspace().document.playing

    def save_run() -> None:
        if tester_commands.save_run(workspace().editors, workspace().document):
            workspace().show_panel("Saved playtests")

    return [
        Command("play", "&Play", lambda: playing().start(), ("F5",), "play"),
        Command("play_again", "Start a&gain", lambda: playing().start_again(), ("Ctrl+F5",), "restart"),
        Command(
            "play_here",
            "Play from &here",
            asking(tester_commands.play_from_selected),
            ("F6",),
            "play-box-outline",
            "one node",
        ),
        Command(
            "play_when",
            "Play from here, &with…",
            asking(tester_commands.play_from_selected_when),
            ("Shift+F6",),
            needs="one node",
        ),
        Command("step_back", "Step &back", lambda: playing().step(-1), ("F7",), "step-backward", "run"),
        Command("step_on", "Step &forward", lambda: playing().step(1), ("F8",), "step-forward", "run"),
        Command("stop", "&Stop", lambda: playing().stop(), ("Shift+F5",), "stop"),
        Command("debug", "&Debugger", lambda: workspace().show_panel("Debugger"), ("F12",), "bug-outline"),
        Command(
            "breakpoint",
            "Brea&kpoint on or off",
            lambda: tester_commands.toggle_breakpoints(workspace().document),
            ("F9",),
            needs="nodes",
        ),
        Command("save_run", "Sa&ve as a playtest…", save_run, icon="bookmark-plus-outline", needs="run"),
        Command(
            "cover",
            "Write playtests for &every choice",
            in_panel("Saved playtests", lambda: workspace().playtests.cover()),
        ),
        Command(
            "autoplay",
            "&Autoplay",
            in_panel("Autoplay", lambda: workspace().autoplay.play()),
            icon="robot-outline",
        ),
        Command(
            "copy_report",
            "&Copy as bug report",
            lambda: tester_commands.copy_bug_report(workspace().document),
            needs="run",
        ),
        Command("paste_report", "Pas&te a bug report", asking(tester_commands.paste_bug_report)),
    ]
