"""Where one of a simulation's records is used."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTreeWidgetItem

from storyproof.base.wording import counted, humanized, quoted
from storyproof.kinds.simulation.edits.records import uses_of
from storyproof.kinds.simulation.places import describe_place
from storyproof.kinds.simulation.schema import NOUNS
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import described_fields
from storyproof.model.records import Record
from storyproof.packs.schema import PACKS, pack_at
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.kinds.simulation.icons import SIMULATION_ICONS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, heading, label
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

_MOST_LISTED, _MOST_SHOWN, _PAUSE_MS = 200, 12, 400


def _field_titles(content: Content, place: Place) -> str:
    """The titles that the form gives the fields on the path, outermost first."""
    holders = (content.at(place.entry.at(*place.path[:depth])) for depth in range(len(place.path)))
    found = (
        described_fields(type(record)).get(str(step))
        for record, step in zip(holders, place.path, strict=True)
        if isinstance(record, Record)
    )
    return " › ".join(use.title for use in found if use and use.sort != "cards")


def _where(content: Content, place: Place) -> str:
    if (pack_id := pack_at(place)) is None:
        return describe_place(content, place)
    noun = NOUNS.get(place.table.rpartition(":")[2])
    what = f"{noun} {quoted(humanized(place.key))}" if noun else "the rules"
    return f"{content[PACKS][pack_id].name}: {what}"


class RecordUses(Field):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self._summary, self._table = label(role="muted"), Table("Where it is used", 2)
        for signal in (self._table.itemClicked, self._table.itemActivated):
            signal.connect(self._go)
        self.setLayout(column(heading("Where it is used"), self._summary, self._table, spacing=theme.TIGHT))
        # It looks through every record, so it waits for the typing to pause.
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._fill)

    def find_field(self, place: object) -> None:
        return None

    def refresh(self, origin: object = None) -> None:
        self._later.start(_PAUSE_MS if origin else 0)

    def _fill(self) -> None:
        content, place = self.anchor.content, self.anchor.place
        uses = [
            *sorted(uses_of(content, place), key=lambda place: (place.table, place.key)),
            *uses_of(content, place, in_packs=True),
        ]
        self._table.clear()
        for use in uses[:_MOST_LISTED]:
            mark = icon("translate" if pack_at(use) else SIMULATION_ICONS.get(use.table, "cog-outline"))
            item = self._table.add_row(
                [_where(content, use), _field_titles(content, use)], mark, last_color=theme.MUTED
            )
            item.setData(0, Qt.ItemDataRole.UserRole, use)
        cut = f" The first {_MOST_LISTED} are listed." * (len(uses) > _MOST_LISTED)
        self._summary.setText(f"In {counted(len(uses), 'place')}.{cut}" if uses else "Nothing else names it.")
        self._table.setVisible(bool(uses))
        self._table.setFixedHeight(min(len(uses), _MOST_SHOWN) * self._table.sizeHintForRow(0) + theme.TIGHT)

    def _go(self, item: QTreeWidgetItem) -> None:
        self.anchor.document.selection.reveal(item.data(0, Qt.ItemDataRole.UserRole))
