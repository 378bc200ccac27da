"""What the menus, the toolbar and the keys can do with a project, as data."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QKeySequence

from storyproof.kinds import is_adventure
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import CHAPTERS
from storyproof_studio.files.project_files import Files
from storyproof_studio.files.release_dialog import release
from storyproof_studio.kinds.simulation import commands as weekly
from storyproof_studio.kinds.story import arrange_commands, write_commands
from storyproof_studio.kinds.story.commands import story_commands
from storyproof_studio.kinds.world import map_commands, run_commands
from storyproof_studio.shell import draft_commands, pack_commands
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.find_replace import replace_in_project
from storyproof_studio.shell.workspace import Workspace

_Key = QKeySequence.StandardKey


def commands(files: Files, workspace: Callable[[], Workspace]) -> list[Command]:
    def replay_all() -> None:
        workspace().show_panel("Saved playtests")
        workspace().playtests.replay_all()

    # A command of one kind is available only in that kind's workspace.
    own: Any = workspace
    return [
        Command("save", "&Save", files.save, (_Key.Save,), "content-save-outline"),
        Command("save_as", "Save &as…", files.save_as, ("Ctrl+Shift+S",)),
        Command("versions", "Earlier &versions…", files.browse_versions, icon="history"),
        Command("export", "&Export…", files.export, ("Ctrl+Shift+E",), "export"),
        Command("export_page", "Export a we&b page…", lambda: files.export(".html"), kind="story"),
        Command(
            "export_script", "Export a scri&pt for proofreading…", lambda: files.export(".docx"), kind="story"
        ),
        Command(
            "release",
            "Re&lease version…",
            lambda: release(workspace().editors, workspace().document),
            icon="tag-outline",
        ),
        Command("close", "&Close project", files.close, ("Ctrl+W",)),
        Command("undo", "&Undo", lambda: workspace().document.undo(), (_Key.Undo,), "undo", "undo"),
        Command("redo", "&Redo", lambda: workspace().document.redo(), (_Key.Redo, "Ctrl+Y"), "redo", "redo"),
        Command("find", "&Find", lambda: workspace().find(), (_Key.Find,), "magnify"),
        Command(
            "replace_all",
            "Find and r&eplace…",
            lambda: replace_in_project(workspace().editors, workspace().document),
            ("Ctrl+H",),
            "find-replace",
            "not strings",
        ),
        Command("data", "&Data", lambda: workspace().enter_data(), ("Ctrl+2",), "table"),
        Command("strings", "S&trings", lambda: workspace().show_view("strings"), ("Ctrl+3",), "translate"),
        Command(
            "problems",
            "Go to the pro&blems",
            lambda: workspace().go_to_problems(),
            ("Ctrl+4",),
            needs="not strings",
        ),
        *pack_commands.translating_commands(files, workspace),
        *draft_commands.drafting_commands(workspace),
        Command("test", "&Replay all playtests", replay_all, ("Ctrl+T",)),
        *(replace(each, kind="story") for each in story_commands(own)),
        *(replace(each, kind="story") for each in write_commands.scene_commands(own)),
        *(replace(each, kind="story") for each in arrange_commands.arranging_commands(own)),
        *(
            replace(each, kind="world")
            for each in (*map_commands.map_commands(own), *run_commands.running_commands(own))
        ),
        *(replace(each, kind="simulation") for each in weekly.weekly_commands(own)),
    ]


def is_available(command: Command, workspace: Workspace) -> bool:
    if command.kind not in ("", workspace.kind):
        return False
    history, selection = workspace.document.history, workspace.selection
    if command.needs in ("back", "forward"):
        by = -1 if command.needs == "back" else 1
        return (
            workspace.document.visits.beside(by, selection.only, workspace.document.content[NODES])
            is not None
        )
    needs = {
        "nodes": selection.nodes,
        "one node": selection.only,
        "scene": selection.only and workspace.view != "strings",
        "chapters": workspace.document.content[CHAPTERS],
        "chapter": command.needs == "chapter" and any(arrange_commands.current_chapters(workspace)),
        "undo": history.canUndo(),
        "redo": history.canRedo(),
        "not strings": workspace.view != "strings",
        "weeks": workspace.view == "playtest" and workspace.document.playing.live_run,
        "pack": workspace.view == "strings" and workspace.strings.view_state.pack_id,
        "line": workspace.view == "strings" and workspace.strings.view_state.row is not None,
        "run": workspace.document.playing.live_run or workspace.document.simulating.frame,
        "clock": workspace.document.simulating.frame and not workspace.document.simulating.is_adventure,
        "adventure": is_adventure(workspace.document.content),
    }
    return bool(needs.get(command.needs, True))


# None is a separator.
MENUS = {
    "&File": (
        "new",
        "new_world",
        "new_simulation",
        "open",
        "open_folder",
        None,
        "save",
        "save_as",
        "export",
        "export_page",
        "export_script",
        "release",
        None,
        "versions",
        "recover",
        None,
        "close",
    ),
    "&Edit": (
        "undo",
        "redo",
        None,
        *arrange_commands.CLIPBOARD,
        None,
        "add_node",
        "rename",
        "duplicate",
        "delete",
        "make_start",
        None,
        "select_all",
        "find",
        "replace_all",
        "arrange",
    ),
    "&View": (
        "graph",
        "map",
        "playtest",
        "data",
        "strings",
        "balance",
        "prose",
        None,
        "problems",
        "go_to",
        "back",
        "forward",
        None,
        "zoom_in",
        "zoom_out",
        "zoom_reset",
        "fit",
        None,
    ),
    "&Write": write_commands.MENU,
    "&Organise": arrange_commands.MENU,
    "&Map": map_commands.MENU,
    "&Play": (
        *weekly.MENU,
        *run_commands.MENU,
        "play",
        "play_again",
        "play_here",
        "play_when",
        "step_back",
        "step_on",
        "stop",
        None,
        "debug",
        "breakpoint",
        None,
        "save_run",
        "test",
        "cover",
        "autoplay",
        None,
        "copy_report",
        "paste_report",
    ),
    "&Translate": pack_commands.MENU,
    "&Draft": draft_commands.MENU,
}
TOOLBAR = (
    "graph",
    "map",
    "playtest",
    "data",
    "strings",
    "balance",
    None,
    "save",
    "undo",
    "redo",
    None,
    "back",
    "forward",
    None,
    "add_node",
    "arrange",
    None,
    "play",
    "play_here",
    "run",
    "live",
    "bots",
)
CARD_MENU = (
    "play_here",
    "play_when",
    "breakpoint",
    None,
    *draft_commands.AT_A_NODE,
    None,
    *arrange_commands.AT_A_CARD,
    "make_start",
    None,
    *arrange_commands.CLIPBOARD,
    "rename",
    "duplicate",
    "delete",
)
CANVAS_MENU = ("add_node", "paste_nodes", None, "select_all", "arrange", "fit")
