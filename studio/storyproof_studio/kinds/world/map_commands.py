"""The map editor's commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence

from storyproof_studio.kinds.world.map.bars import ZOOM_STEP
from storyproof_studio.kinds.world.map.canvas import TOOLS, Canvas
from storyproof_studio.kinds.world.map.overlays import QUESTIONS
from storyproof_studio.kinds.world.workspace import WorldWorkspace
from storyproof_studio.shell.command import Command

_Key = QKeySequence.StandardKey
Act = Callable[[Canvas], object]


def map_commands(workspace: WorldWorkspace) -> list[Command]:
    def on_map(name: str, title: str, act: Act, *keys: str | _Key, icon: str = "") -> Command:
        def run() -> None:
            workspace.show_view("map")
            act(workspace.map.canvas)

        return Command(f"map_{name}", title, run, keys, icon, is_editor_only=True)

    def editing(act: Act) -> Act:
        return lambda canvas: canvas.may_edit() and act(canvas)

    def use(tool: str, canvas: Canvas) -> None:
        canvas.tool_state.use(tool)

    def overlay(name: str, canvas: Canvas) -> None:
        canvas.tool_state.toggle_overlay(name)

    return [
        Command("map", "&Map", lambda: workspace.show_view("map"), ("Ctrl+1",), "map-outline"),
        *(
            on_map(name, tool.title, editing(partial(use, name)), tool.key, icon=tool.icon)
            for name, tool in TOOLS.items()
        ),
        on_map("larger", "Larger brush", lambda canvas: canvas.tool_state.grow(1), "]"),
        on_map("smaller", "Smaller brush", lambda canvas: canvas.tool_state.grow(-1), "["),
        on_map(
            "hollow",
            "Filled or hollow rectangles",
            lambda canvas: canvas.tool_state.set(is_filled=not canvas.tool_state.is_filled),
            "H",
        ),
        on_map("turn", "Turn the object", Canvas.turn, "R", icon="rotate-right"),
        on_map("cut", "Cut", editing(lambda canvas: canvas.select.cut()), _Key.Cut),
        on_map("copy", "Copy", editing(lambda canvas: canvas.select.copy()), _Key.Copy),
        on_map("paste", "Paste", editing(Canvas.paste), _Key.Paste),
        on_map("delete", "Delete", editing(lambda canvas: canvas.select.delete()), _Key.Delete, "Backspace"),
        on_map("all", "Select all", editing(Canvas.select_all), _Key.SelectAll),
        *(
            on_map(name, question.title, partial(overlay, name), question.key, icon=question.icon)
            for name, question in QUESTIONS.items()
        ),
        on_map(
            "grid",
            "Grid",
            lambda canvas: canvas.tool_state.set(has_grid=not canvas.tool_state.has_grid),
            "G",
            icon="grid",
        ),
        on_map("art", "Tileset art", Canvas.toggle_art, "A", icon="image-outline"),
        on_map("zoom_in", "Zoom in", lambda canvas: canvas.zoom_by(ZOOM_STEP), _Key.ZoomIn, "Ctrl+="),
        on_map("zoom_out", "Zoom out", lambda canvas: canvas.zoom_by(1 / ZOOM_STEP), _Key.ZoomOut),
        on_map("fit", "Show the whole map", Canvas.fit, "Ctrl+9", icon="fit-to-screen-outline"),
        on_map("resize", "Resize the map…", editing(lambda _: workspace.map.ask_for_size()), icon="resize"),
    ]


_GROUPS = (
    TOOLS,
    ("larger", "smaller", "hollow", "turn"),
    ("cut", "copy", "paste", "delete", "all"),
    (*QUESTIONS, "grid", "art"),
    ("zoom_in", "zoom_out", "fit", "resize"),
)
MENU: tuple[str | None, ...] = tuple(
    command for group in _GROUPS for command in (None, *(f"map_{name}" for name in group))
)[1:]
