"""What there is to paint and place, a shelf for each layer."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QToolButton, QWidget

from storyproof.authoring.world.records import add_record, added_key, delete_record
from storyproof.authoring.world.regions import LAYERS, OBJECTS
from storyproof.core.content import Content, Place
from storyproof.core.wording import quoted
from storyproof.kinds.world.naming import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, TABLES, TERRAINS, ZONES, Blueprint
from storyproof_studio.document import Change, Document
from storyproof_studio.editors.tilemap.hand import Hand
from storyproof_studio.editors.tilemap.marks import ROW_TABLES
from storyproof_studio.editors.tilemap.scene import known_color
from storyproof_studio.editors.tilemap.terrain import Look, swatch
from storyproof_studio.editors.tilemap.things import blank, paint_badge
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
    scrolling,
    tooltip,
)
from storyproof_studio.widgets.icons import icon, known_icon

_KEY = Qt.ItemDataRole.UserRole
_SWATCH, _MARK = QSize(48, 32), QSize(20, 20)
_ROW, _CELL = 26, QSize(64, 60)
# Sharp on any screen.
_DENSITY = 2

# Its id, name, colour, pattern or icon, and sort.
Entry = tuple[str, str, str, str, str]
_SORTS = ("A building", "Scenery", "A way in or out", "A person")


def _sort_of(blueprint: Blueprint) -> str:
    return _SORTS[
        3 if blueprint.walks else 2 if blueprint.spawn or blueprint.exit else 0 if blueprint.building else 1
    ]


def _entries(content: Content, layer: str) -> list[Entry]:
    if layer == OBJECTS:
        found = [
            (key, each.color, known_icon(each.icon), _sort_of(each))
            for key, each in content[BLUEPRINTS].items()
        ]
    elif layer == "zones":
        found = [(key, each.color, "", "") for key, each in content[ZONES].items()]
    else:
        found = [
            (key, each.color, each.pattern, "" if each.cost else "Nobody can walk here")
            for key, each in content[TERRAINS].items()
        ]
    entries = [
        (key, name_of(content, LAYERS[layer], key), known_color(color), look, sort)
        for key, color, look, sort in found
    ]
    return sorted(
        entries, key=lambda each: (("", *_SORTS, each[4]).index(each[4]), each[1].casefold(), each[0])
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
                swatch(Look(look, color), 16 * _DENSITY),
            )
        elif layer == "zones":
            painter.setPen(QPen(QColor(color), 2))
            painter.setBrush(QColor(f"#60{color[1:]}"))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3)
        else:
            paint_badge(painter, box, look, QColor(color), is_round=sort == _SORTS[3])
    made = QIcon(picture)
    # Or Qt would tint the one that is picked.
    made.addPixmap(picture, QIcon.Mode.Selected)
    return made


class Shelf(QListWidget):
    """As tall as its contents, since the whole palette scrolls."""

    def __init__(self, layer: str) -> None:
        super().__init__()
        self._layer = layer
        self._entries: list[Entry] = []
        self.setAccessibleName(TABLES[LAYERS[layer]].title)
        self.setIconSize(_SWATCH if layer == "terrain" else _MARK)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(_CELL.width() * 2)
        self.setStyleSheet("QListView::item { padding: 2px; border-radius: 5px; }")
        if layer == "terrain":
            self.setViewMode(QListView.ViewMode.IconMode)
            self.setMovement(QListView.Movement.Static)
            self.setResizeMode(QListView.ResizeMode.Adjust)
            self.setFont(theme.ui_font(0.88))

    def show_entries(self, entries: list[Entry], held: str | None) -> None:
        self.blockSignals(True)
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for key, name, color, look, sort in entries:
                item = QListWidgetItem(_picture(self._layer, color, look, sort), " ".join(name.split()), self)
                item.setData(_KEY, key)
                item.setToolTip(tooltip(f"{name}\n{sort}".strip()))
            self._fit()
        self.setCurrentRow(next((number for number, each in enumerate(entries) if each[0] == held), -1))
        self.blockSignals(False)

    def _fit(self) -> None:
        columns = max(self.width() // _CELL.width(), 1) if self._layer == "terrain" else 1
        cell = QSize((self.width() - 2) // columns, _CELL.height() if self._layer == "terrain" else _ROW)
        for number in range(self.count()):
            self.item(number).setSizeHint(cell)
        self.setFixedHeight(-(-self.count() // columns) * cell.height() + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()


class Palette(QWidget):
    # Something was clicked, and the keys should go back to the map.
    picked = Signal()

    def __init__(self, document: Document, hand: Hand) -> None:
        super().__init__()
        self._document, self._hand = document, hand
        self.shelves = {layer: Shelf(layer) for layer in LAYERS}
        self._switches: dict[str, tuple[QToolButton, QToolButton, QToolButton]] = {}
        self._delete = chip(
            "Delete", self._delete_zone, "Delete the zone that is picked", "trash-can-outline"
        )
        extras = {
            "terrain": row(chip("Add terrain", partial(self._add, "terrain")), STRETCH),
            "zones": row(
                chip("Add zone", partial(self._add, "zones")), STRETCH, named(self._delete, "Delete zone")
            ),
        }
        box = column(margin=theme.GAP, spacing=theme.TIGHT)
        for layer, shelf in self.shelves.items():
            box.addWidget(self._header(layer))
            box.addWidget(shelf)
            if layer in extras:
                box.addLayout(extras[layer])
                box.addWidget(rule())
            shelf.itemSelectionChanged.connect(partial(self._take, layer))
            shelf.itemClicked.connect(partial(self._take_and_go, layer))
            shelf.itemActivated.connect(partial(self._take_and_go, layer))
        box.addStretch(1)
        self.setLayout(column(scrolling(boxed(box))))
        hand.changed.connect(self._refresh)
        document.changed.connect(self._document_changed)
        self._refresh()

    def _header(self, layer: str) -> QWidget:
        title = QToolButton()
        title.setText(layer.upper())
        title.setFont(theme.ui_font(0.85, bold=True))
        title.setToolTip(f"Work on the {layer} layer")
        title.clicked.connect(lambda: self._hand.work_on(layer))
        eye = icon_button(
            "eye-outline", f"Hide {layer}", lambda: self._hand.set(hidden=self._hand.hidden ^ {layer})
        )
        lock = icon_button(
            "lock", f"Lock {layer}", lambda: self._hand.set(locked=self._hand.locked ^ {layer})
        )
        self._switches[layer] = named(title, f"The {layer} layer"), eye, lock
        for each in (title, eye, lock):
            each.setCheckable(True)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return boxed(row(title, STRETCH, eye, lock, spacing=0))

    def _document_changed(self, change: Change) -> None:
        if not change.patch.touches_only(ROW_TABLES):
            self._refresh()

    def _refresh(self) -> None:
        hand = self._hand
        for layer, (title, eye, lock) in self._switches.items():
            held = hand.held[layer] if layer == hand.layer else None
            self.shelves[layer].show_entries(_entries(self._document.content, layer), held)
            title.setChecked(layer == hand.layer)
            for switch, is_on, on, off in (
                (eye, layer in hand.hidden, "eye-off-outline", "eye-outline"),
                (lock, layer in hand.locked, "lock", "lock-open-variant-outline"),
            ):
                switch.setChecked(is_on)
                switch.setIcon(icon(on, theme.ACCENT) if is_on else icon(off))
        self._delete.setEnabled(hand.layer == "zones" and hand.holding is not None)

    def _take(self, layer: str) -> None:
        for item in self.shelves[layer].selectedItems():
            self._hand.take(layer, item.data(_KEY))

    def _take_and_go(self, layer: str, _item: QListWidgetItem) -> None:
        self._take(layer)
        self.picked.emit()

    def _add(self, layer: str) -> None:
        table = LAYERS[layer]
        self._document.settling.emit()
        key = added_key(self._document.edit(f"Add {TABLES[table].noun}", add_record, table), table)
        self._hand.take(layer, key)
        if layer == "zones":
            self._document.selection.reveal(ZONES.place(key, "name_key"))

    def _delete_zone(self) -> None:
        self._document.settling.emit()
        if key := self._hand.held["zones"]:
            name = quoted(name_of(self._document.content, ZONES.name, key))
            self._document.edit("Delete zone", delete_record, Place(ZONES.name, key))
            self._document.told.emit(f"Deleted the zone {name}. Undo brings it back.")
            self.picked.emit()
