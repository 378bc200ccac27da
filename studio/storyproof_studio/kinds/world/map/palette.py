"""What there is to paint and place, on the layer that is being worked on."""

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QSizePolicy, QToolButton, QWidget

from storyproof.base.wording import quoted
from storyproof.kinds.world.edits.records import add_record, added_key, delete_record
from storyproof.kinds.world.edits.regions import LAYERS, OBJECTS
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, TABLES, TERRAINS, ZONES, Blueprint
from storyproof.model.content import Content, Place
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.map.badges import blank, paint_badge
from storyproof_studio.kinds.world.map.marks import ROW_TABLES
from storyproof_studio.kinds.world.map.scene import known_color
from storyproof_studio.kinds.world.map.terrain import Look, swatch
from storyproof_studio.kinds.world.map.tool_state import ToolState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    chip,
    column,
    icon_button,
    named,
    row,
    rule,
    tooltip,
)
from storyproof_studio.widgets.icons import icon, known_icon
from storyproof_studio.widgets.text_box import TextBox

_KEY = Qt.ItemDataRole.UserRole
_SWATCH, _MARK = QSize(42, 28), QSize(22, 22)
_LAYER_ICONS = {"terrain": "texture-box", "zones": "vector-square", OBJECTS: "home-city-outline"}
# Swatches are drawn at this pixel ratio, so that they are sharp on any screen.
_DENSITY = 2

# Its id, name, colour, pattern or icon, and sort.
Entry = tuple[str, str, str, str, str]
_SORTS = (
    "A building",
    "Scenery",
    "A way in or out",
    "A person",
    "The player",
    "A person or creature",
    "An item",
    "A door",
    "Something to use",
)


def _sort_of(blueprint: Blueprint) -> str:
    if blueprint.vehicle:
        return "A vehicle"
    parts = (
        blueprint.actor and blueprint.actor.player,
        blueprint.actor,
        blueprint.item,
        blueprint.door,
        blueprint.use,
    )
    if any(parts):
        return next(sort for sort, part in zip(_SORTS[4:], parts, strict=True) if part)
    return _SORTS[
        3 if blueprint.walks else 2 if blueprint.spawn or blueprint.exit else 0 if blueprint.building else 1
    ]


def _entries(content: Content, layer: str) -> list[Entry]:
    if layer == OBJECTS:
        found = [
            (key, blueprint.color, known_icon(blueprint.icon), _sort_of(blueprint))
            for key, blueprint in content[BLUEPRINTS].items()
        ]
    elif layer == "zones":
        found = [(key, zone.color, "", "") for key, zone in content[ZONES].items()]
    else:
        found = [
            (key, terrain.color, terrain.pattern, "" if terrain.cost else "Nobody can walk here")
            for key, terrain in content[TERRAINS].items()
        ]
    entries = [
        (key, name_of(content, LAYERS[layer], key), known_color(color), look, sort)
        for key, color, look, sort in found
    ]
    return sorted(
        entries, key=lambda row: (row[4] in _SORTS and _SORTS.index(row[4]), row[1].casefold(), row[0])
    )


def _picture(layer: str, color: str, look: str, sort: str) -> QIcon:
    size = _SWATCH if layer == "terrain" else _MARK
    picture, box = (
        blank(size.width(), size.height(), _DENSITY),
        QRectF(1, 1, size.width() - 2, size.height() - 2),
    )
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if layer == "terrain":
            painter.drawImage(
                picture.rect().adjusted(0, 0, -size.width(), -size.height()),
                swatch(Look(look, color), 14 * _DENSITY),
            )
        elif layer == "zones":
            painter.setPen(QPen(QColor(color), 2))
            painter.setBrush(QColor(f"#60{color[1:]}"))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3)
        else:
            paint_badge(painter, box, look, QColor(color), is_round=sort in (*_SORTS[3:6], "A vehicle"))
    made = QIcon(picture)
    # Without its own picture for this mode, Qt would tint the selected icon.
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made


class Palette(QWidget):
    # Something was clicked, and the keys should go back to the map.
    picked = Signal()

    def __init__(self, document: WorldDocument, tool_state: ToolState) -> None:
        super().__init__()
        self._document, self._tool_state = document, tool_state
        self._entries: tuple[str, list[Entry]] | None = None
        self._switches: dict[str, tuple[QToolButton, QToolButton, QToolButton]] = {}
        self.list = named(QListWidget(), "Palette")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet("QListView::item { padding: 3px 4px; border-radius: 5px; }")
        self._add = chip("Add", self._add_record)
        self._delete = named(
            chip("Delete", self._delete_zone, "Delete this zone", "trash-can-outline"), "Delete zone"
        )
        layers = column(*map(self._layer_row, LAYERS), spacing=0)
        self.setLayout(
            column(layers, rule(), self.list, row(self._add, STRETCH, self._delete), margin=theme.GAP)
        )
        self.list.itemSelectionChanged.connect(self._take)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(self._take)
            signal.connect(self.picked)
        tool_state.changed.connect(self._refresh)
        document.changed.connect(self._document_changed)
        self._refresh()

    def _layer_row(self, layer: str) -> QWidget:
        tool_state = self._tool_state
        title = icon_button(_LAYER_ICONS[layer], f"The {layer} layer", lambda: tool_state.work_on(layer))
        title.setText(f" {layer.capitalize()}")
        title.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        eye = icon_button(
            "eye-outline", f"Hide {layer}", lambda: tool_state.set(hidden=tool_state.hidden ^ {layer})
        )
        lock = icon_button(
            "lock", f"Lock {layer}", lambda: tool_state.set(locked=tool_state.locked ^ {layer})
        )
        self._switches[layer] = title, eye, lock
        for button in (title, eye, lock):
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(self._return_focus)
        return boxed(row(title, eye, lock, spacing=2))

    def _return_focus(self) -> None:
        """Returns the keyboard focus to the map, unless the button was pressed with a key."""
        if not isinstance(QApplication.focusWidget(), QToolButton):
            self.picked.emit()

    def _document_changed(self, change: Change) -> None:
        if not change.patch.touches_only(ROW_TABLES):
            self._refresh()

    def _refresh(self) -> None:
        tool_state = self._tool_state
        for layer, (title, eye, lock) in self._switches.items():
            title.setChecked(layer == tool_state.layer)
            for switch, is_on, on, off in (
                (eye, layer in tool_state.hidden, "eye-off-outline", "eye-outline"),
                (lock, layer in tool_state.locked, "lock", "lock-open-variant-outline"),
            ):
                switch.setChecked(is_on)
                switch.setIcon(icon(on, theme.ACCENT) if is_on else icon(off))
        self._add.setText(f"Add {TABLES[LAYERS[tool_state.layer]].noun}")
        self._delete.setVisible(tool_state.layer == "zones" and tool_state.holding is not None)
        with QSignalBlocker(self.list):
            self._fill(tool_state.layer, _entries(self._document.content, tool_state.layer))

    def _fill(self, layer: str, entries: list[Entry]) -> None:
        if (layer, entries) != self._entries:
            self._entries = layer, entries
            self.list.clear()
            self.list.setIconSize(_SWATCH if layer == "terrain" else _MARK)
            for key, name, color, look, sort in entries:
                item = QListWidgetItem(_picture(layer, color, look, sort), " ".join(name.split()), self.list)
                item.setData(_KEY, key)
                item.setToolTip(tooltip(f"{name}\n{sort}".strip()))
        keys, held = [entry[0] for entry in entries], self._tool_state.holding
        self.list.setCurrentRow(keys.index(held) if held in keys else -1)

    def _take(self) -> None:
        for item in self.list.selectedItems():
            self._tool_state.take(self._tool_state.layer, item.data(_KEY))

    def _add_record(self) -> None:
        layer, table = self._tool_state.layer, LAYERS[self._tool_state.layer]
        self._document.commit_requested.emit()
        key = added_key(self._document.edit(f"Add {TABLES[table].noun}", add_record, table), table)
        self._tool_state.take(layer, key)
        # The focus moves to the name, so that typing is not taken for the tools' shortcuts.
        self._document.selection.reveal(Place(table, key, ("name_key",)))
        if isinstance(name := QApplication.focusWidget(), TextBox):
            name.selectAll()

    def _delete_zone(self) -> None:
        self._document.commit_requested.emit()
        if key := self._tool_state.held["zones"]:
            name = quoted(name_of(self._document.content, ZONES.name, key))
            self._document.edit("Delete zone", delete_record, Place(ZONES.name, key))
            self._document.notified.emit(f"Deleted the zone {name}. Undo brings it back.")
            self.picked.emit()
