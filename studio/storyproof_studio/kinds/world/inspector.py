"""The properties of what is picked on a map."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from storyproof.kinds.world.places import describe_place
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    PLACEMENTS,
    TABLES,
    TERRAIN_ROWS,
    ZONE_ROWS,
    ZONES,
    is_adventure,
)
from storyproof.model.content import Place
from storyproof_studio.document.document import Change
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.form import Form
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.record_form import WorldRecordForm
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, EmptyState, chip, label, row

_NOTHING_PICKED = (
    "Pick a zone, a terrain or a blueprint in the palette, or an object on the map, to change it."
)


class _Titled(WorldRecordForm):
    def __init__(self, table: str, anchor: Anchor) -> None:
        super().__init__(table, anchor)
        self._title = label(font=theme.ui_font(1.2, bold=True))
        self.box.insertWidget(0, self._title)
        if table == PLACEMENTS.name:
            pick = anchor.document_as(WorldDocument).selection.pick
            edit = chip(
                "Edit its blueprint",
                lambda: pick(BLUEPRINTS.place(anchor.value.blueprint)),
                icon_name="pencil-outline",
            )
            self.box.addLayout(row(edit, STRETCH))
        self._play = chip(
            "Play from here",
            lambda: anchor.document_as(WorldDocument).playtest.start(at=anchor.place.key),
            icon_name="play",
        )
        self.box.insertLayout(1, row(self._play, STRETCH))

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        self._play.setVisible(self.anchor.place.table == ZONES.name and is_adventure(self.anchor.content))
        self._title.setText(describe_place(self.anchor.content, self.anchor.place))


class WorldInspector(QStackedWidget):
    def __init__(self, document: WorldDocument) -> None:
        super().__init__()
        self._document = document
        self.forms: dict[str, Form] = {}
        self.addWidget(EmptyState("cursor-default-click-outline", _NOTHING_PICKED))
        document.changed.connect(self._document_changed)
        document.selection.record_changed.connect(self._show)

    def reveal(self, place: Place) -> None:
        if place.entry == self._document.selection.record and place.path:
            self.forms[place.table].focus_on(place)

    def _document_changed(self, change: Change) -> None:
        if not change.patch.touches_only([TERRAIN_ROWS.name, ZONE_ROWS.name]):
            self._show(change.origin)

    def _show(self, origin: object = None) -> None:
        place = self._document.selection.record
        if place is None or place.table not in TABLES or self._document.content.at(place) is None:
            self.setCurrentIndex(0)
            return
        if place.table not in self.forms:
            self.forms[place.table] = Form(self._document, place, partial(_Titled, place.table))
            self.addWidget(self.forms[place.table])
        self.forms[place.table].show_place(place, origin)
        self.setCurrentWidget(self.forms[place.table])
