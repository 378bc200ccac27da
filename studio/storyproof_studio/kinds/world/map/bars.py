"""The strips above and below the map."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QSlider, QToolButton, QWidget

from storyproof.base.wording import counted
from storyproof.kinds.world.edits.regions import LAYERS
from storyproof.kinds.world.paths import FAR
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import TERRAINS, ZONES
from storyproof_studio.kinds.world.map.canvas import PAINTING_IS_OFF, TOOLS, Canvas
from storyproof_studio.kinds.world.map.overlays import QUESTIONS
from storyproof_studio.kinds.world.map.tool_state import LARGEST_BRUSH, PAINTERS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, chip, icon_button, label, named, row

ZOOM_STEP = 1.4


def _button(
    icon: str, name: str, tip: str, clicked: Callable[[], object], checkable: bool = True
) -> QToolButton:
    button = icon_button(icon, name, clicked)
    button.setIconSize(QSize(19, 19))
    button.setToolTip(tip)
    button.setCheckable(checkable)
    # A click leaves the keyboard focus on the map.
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class ToolBar(QWidget):
    def __init__(self, canvas: Canvas, do: Callable[[str], None]) -> None:
        super().__init__()
        self._canvas, tool_state = canvas, canvas.tool_state
        self._tools = {
            name: _button(
                tool.icon,
                tool.title,
                f"{tool.title}  ({tool.key})\n{tool.tip}",
                partial(tool_state.use, name),
            )
            for name, tool in TOOLS.items()
        }
        self._overlays = {
            name: _button(
                question.icon,
                question.title,
                f"{question.title}  ({question.key})",
                partial(tool_state.toggle_overlay, name),
            )
            for name, question in QUESTIONS.items()
        }
        self._grid = _button("grid", "Grid", "Grid  (G)", partial(do, "map_grid"))
        self._art = _button("image-outline", "Tileset art", "Tileset art  (A)", partial(do, "map_art"))
        self._size = named(QSlider(Qt.Orientation.Horizontal), "Brush size")
        self._size.setRange(1, LARGEST_BRUSH)
        self._size.setPageStep(2)
        self._size.setFixedWidth(80)
        self._size_words = label(wrap=False)
        self._size_words.setMinimumWidth(self._size_words.fontMetrics().horizontalAdvance("Size 00"))
        self._sizing = boxed(row(self._size_words, self._size, spacing=theme.TIGHT))
        self._size.setToolTip("In tiles  ([ and ])")
        self._size.valueChanged.connect(lambda size: tool_state.set(size=size))
        self._filled, self._keeps = QCheckBox("Filled"), QCheckBox("Stop at other terrain")
        self._filled.setToolTip("Or only its outline  (H)")
        self._filled.clicked.connect(lambda is_on: tool_state.set(is_filled=is_on))
        self._keeps.clicked.connect(lambda is_on: tool_state.set(keeps_to_terrain=is_on))
        self._turn = _button("rotate-right", "Turn", "Turn the object  (R)", canvas.turn, checkable=False)
        resize = _button(
            "resize", "Resize the map", "Resize the map…", partial(do, "map_resize"), checkable=False
        )
        for control in (self._size, self._filled, self._keeps):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._doing = label(role="muted", wrap=False)
        self._doing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        options = row(self._sizing, self._filled, self._keeps, self._turn)
        self._editing = boxed(row(row(*self._tools.values(), spacing=1), options))
        stop = chip("Stop and edit", partial(do, "end_run"), icon_name="stop")
        self._running = boxed(row(label(PAINTING_IS_OFF, wrap=False), stop))
        self._running.setContentsMargins(theme.GAP, 0, 0, 0)
        self._resize = resize
        views = row(*self._overlays.values(), self._grid, self._art, resize, spacing=1)
        layout = row(self._editing, self._running, self._doing, views, margin=theme.TIGHT)
        layout.setStretchFactor(self._doing, 1)
        self.setLayout(layout)
        # A fixed height keeps the map from jumping as options appear and disappear.
        self.setFixedHeight(resize.sizeHint().height() + 2 * theme.TIGHT)
        tool_state.changed.connect(self._refresh)
        canvas.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        tool_state, is_live = self._canvas.tool_state, self._canvas.live is not None
        for buttons, chosen in ((self._tools, tool_state.tool), (self._overlays, tool_state.overlay)):
            for name, button in buttons.items():
                button.setChecked(name == chosen)
        self._grid.setChecked(tool_state.has_grid)
        self._art.setChecked(tool_state.has_art)
        self._size.setValue(tool_state.size)
        self._size_words.setText(f"Size {tool_state.size}")
        self._filled.setChecked(tool_state.is_filled)
        self._keeps.setChecked(tool_state.keeps_to_terrain)
        shown = {
            self._sizing: tool_state.tool in ("brush", "line", "eraser"),
            self._filled: tool_state.tool == "rectangle",
            self._keeps: tool_state.tool == "fill" and tool_state.layer == "zones",
            self._turn: tool_state.tool in ("place", "select"),
            self._editing: not is_live,
            self._art: self._canvas.scene.artist is not None,
            self._resize: not is_live,
            self._running: is_live,
        }
        # Hiding comes first, so that the bar never needs room for both.
        for widget in sorted(shown, key=shown.__getitem__):
            widget.setVisible(shown[widget])
        self._doing.setText("" if is_live else self._words())

    def _words(self) -> str:
        tool_state = self._canvas.tool_state
        if tool_state.tool == "eraser":
            return f"Erasing {tool_state.layer}"
        if tool_state.tool not in (*PAINTERS, "place"):
            return "Click where it goes" if tool_state.tool == "paste" else ""
        if tool_state.holding is None:
            return "Pick from the palette"
        name = name_of(self._canvas.document.content, LAYERS[tool_state.layer], tool_state.holding)
        return f"{'Placing' if tool_state.tool == 'place' else 'Painting'} {' '.join(name.split())}"


class Footer(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.readout = named(label(role="muted", wrap=False), "Under the pointer")
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.readout.setIndent(theme.GAP)
        buttons = (
            _button("minus", "Zoom out", "Zoom out", lambda: canvas.zoom_by(1 / ZOOM_STEP), checkable=False),
            _button("plus", "Zoom in", "Zoom in", lambda: canvas.zoom_by(ZOOM_STEP), checkable=False),
            _button(
                "fit-to-screen-outline",
                "Show the whole map",
                "Show the whole map",
                canvas.fit,
                checkable=False,
            ),
        )
        layout = row(self.readout, *buttons, margin=1, spacing=0)
        layout.setStretchFactor(self.readout, 1)
        self.setLayout(layout)
        for signal in (canvas.pointed, canvas.scene_changed, canvas.overlay.changed):
            signal.connect(self._read)

    def _read(self) -> None:
        canvas = self._canvas
        scene, tile, answer = canvas.scene, canvas.tile, canvas.overlay.answer
        if tile is None or canvas.pointer is None or not scene.ground.has(*tile):
            self.readout.clear()
            return
        terrain, zone, key = scene.terrain_at(tile), scene.zone_at(tile), canvas.object_at(canvas.pointer)
        parts = [
            f"{tile[0]}, {tile[1]}",
            name_of(scene.content, TERRAINS.name, terrain) if terrain else "No ground",
            zone and f"In {name_of(scene.content, ZONES.name, zone)}",
            key and scene.things[key].name,
        ]
        if answer and answer.ticks is not None and answer.ticks.shape == scene.terrain.shape:
            ticks = int(answer.ticks[tile[1], tile[0]])
            parts.append(f"{counted(ticks, 'tick')} away" if ticks < FAR else "No way there")
        self.readout.setText("  ·  ".join(" ".join(part.split()) for part in parts if part))
