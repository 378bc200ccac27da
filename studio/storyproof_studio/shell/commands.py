"""Everything that the menus, the toolbar and the keys can do, as data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtGui import QKeySequence

from storyproof.kinds.story.schema import NODES
from storyproof_studio.editors.graph.editor import ZOOM_STEP
from storyproof_studio.shell.files import Files
from storyproof_studio.shell.workspace import Workspace

Needs = Literal["nothing", "project", "nodes", "one node", "undo", "redo"]
_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[[], object]
    keys: tuple[str | _Key, ...] = ()
    icon: str = ""
    needs: Needs = "project"
    # Its keys work only in the graph and the outline, because elsewhere they edit text.
    on_cards: bool = False


def commands(files: Files, space: Callable[[], Workspace]) -> list[Command]:
    def select_all() -> None:
        space().selection.select(space().document.content[NODES])

    def reset_zoom() -> None:
        space().canvas.zoom_by(1 / space().canvas.camera.zoom)

    return [
        Command("new", "&New story…", files.new, (_Key.New,), "plus", "nothing"),
        Command("open", "&Open…", files.choose_file, (_Key.Open,), "folder-open-outline", "nothing"),
        Command("open_folder", "Open &folder…", files.choose_folder, ("Ctrl+Shift+O",), needs="nothing"),
        Command("save", "&Save", files.save, (_Key.Save,), "content-save-outline"),
        Command("save_as", "Save &as…", files.save_as, ("Ctrl+Shift+S",)),
        Command("export", "&Export…", files.export, ("Ctrl+Shift+E",), "export"),
        Command("close", "&Close project", files.close, ("Ctrl+W",)),
        Command("undo", "&Undo", lambda: space().document.undo(), (_Key.Undo,), "undo", "undo"),
        Command("redo", "&Redo", lambda: space().document.redo(), (_Key.Redo, "Ctrl+Y"), "redo", "redo"),
        Command("add_node", "&Add node", lambda: space().add_node(), ("Ctrl+Shift+N",), "card-plus-outline"),
        Command("rename", "Re&name", lambda: space().rename_selected(), ("F2",), "form-textbox", "one node"),
        Command(
            "duplicate",
            "Du&plicate",
            lambda: space().duplicate_selected(),
            ("Ctrl+D",),
            "content-copy",
            "nodes",
        ),
        Command(
            "delete",
            "&Delete",
            lambda: space().delete_selected(),
            ("Del", "Backspace"),
            "trash-can-outline",
            "nodes",
            True,
        ),
        Command("select_all", "Select a&ll", select_all, (_Key.SelectAll,), on_cards=True),
        Command("make_start", "Make this the &start", lambda: space().make_start(), needs="one node"),
        Command("arrange", "Arran&ge", lambda: space().arrange(), ("Ctrl+L",), "sitemap-outline"),
        Command("find", "&Find a node", lambda: space().find_node(), (_Key.Find,), "magnify"),
        Command("graph", "&Story", lambda: space().show_view("graph"), ("Ctrl+1",), "graph-outline"),
        Command("data", "&Data", lambda: space().show_view("data"), ("Ctrl+2",), "table"),
        Command("zoom_in", "Zoom &in", lambda: space().canvas.zoom_by(ZOOM_STEP), (_Key.ZoomIn, "Ctrl+=")),
        Command("zoom_out", "Zoom &out", lambda: space().canvas.zoom_by(1 / ZOOM_STEP), (_Key.ZoomOut,)),
        Command("zoom_reset", "&Actual size", reset_zoom, ("Ctrl+0",)),
        Command(
            "fit", "Show the &whole story", lambda: space().canvas.fit(), ("Ctrl+9",), "fit-to-screen-outline"
        ),
        Command("play", "&Play", lambda: space().play(), ("F5",), "play"),
        Command(
            "play_here",
            "Play from &here",
            lambda: space().play(space().selection.only),
            ("F6",),
            "play-box-outline",
            "one node",
        ),
        Command("step_back", "Step &back", lambda: space().playtest.step_back(), ("F7",), "step-backward"),
        Command("stop", "&Stop", lambda: space().playtest.stop(), ("Shift+F5",), "stop"),
    ]


def is_available(command: Command, space: Workspace | None) -> bool:
    if space is None:
        return command.needs == "nothing"
    history, selection = space.document.history, space.selection
    needs = {
        "nodes": selection.nodes,
        "one node": selection.only,
        "undo": history.canUndo(),
        "redo": history.canRedo(),
    }
    return bool(needs.get(command.needs, True))


# None is a separator.
MENUS = {
    "&File": ("new", "open", "open_folder", None, "save", "save_as", "export", None, "close"),
    "&Edit": (
        "undo",
        "redo",
        None,
        "add_node",
        "rename",
        "duplicate",
        "delete",
        "make_start",
        None,
        "select_all",
        "find",
        "arrange",
    ),
    "&View": ("graph", "data", None, "zoom_in", "zoom_out", "zoom_reset", "fit", None),
    "&Play": ("play", "play_here", "step_back", "stop"),
}
TOOLBAR = (
    "graph",
    "data",
    None,
    "save",
    "undo",
    "redo",
    None,
    "add_node",
    "arrange",
    None,
    "play",
    "play_here",
)
CARD_MENU = ("play_here", "make_start", None, "rename", "duplicate", "delete")
CANVAS_MENU = ("add_node", None, "select_all", "arrange", "fit")
