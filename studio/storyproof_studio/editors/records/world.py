"""A world's Data view: its rules, and a page for each of its tables, all made from the schemas."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QStackedWidget, QWidget

from storyproof.authoring.world.records import add_record, delete_record, duplicate_record, use_module
from storyproof.core.about import Catalogued
from storyproof.core.content import Content, Place
from storyproof.core.envelope import ENVELOPE
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.naming import name_of
from storyproof.kinds.world.relevance import is_table_of_use
from storyproof.kinds.world.schema import PLACEMENTS, TABLES, WORLD, World
from storyproof_studio.document import Change, Document
from storyproof_studio.editors.records.details import details_form
from storyproof_studio.editors.records.page import Collection, Listed, RecordPage
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.form import Form
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.forms.worldrecords import WorldRecordForm
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, heading, label, row
from storyproof_studio.widgets.icons import WORLD_ICONS, icon, known_icon

_RULES, _DETAILS = "Rules", "Details"


def _collection(each: Catalogued) -> Collection:
    table, usual = each.table.name, WORLD_ICONS[each.table.name]

    def list_all(content: Content) -> list[Listed]:
        return [
            Listed(
                Place(table, key), name_of(content, table, key), known_icon(getattr(record, "icon", usual))
            )
            for key, record in sorted(content[each.table].items())
        ]

    add = partial(add_record, table=table)
    form = partial(WorldRecordForm, table)
    return Collection(
        each.title, each.noun, usual, each.purpose, list_all, add, form, delete_record, duplicate_record
    )


class _Rules(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.add(RecordForm(anchor, World, skip=("description_key",)))
        self.box.addSpacing(theme.GAP)
        self.box.addWidget(heading("Rules in use"))
        self._ticks = {name: QCheckBox(each.title) for name, each in MODULES.items()}
        for name, tick in self._ticks.items():
            tick.setMinimumWidth(190)
            tick.clicked.connect(partial(self._toggle, name))
            line = row(tick, label(MODULES[name].purpose, "muted"))
            line.setStretch(1, 1)
            self.box.addWidget(boxed(line))

    def _toggle(self, name: str, _checked: bool = False) -> None:
        self.anchor.document.edit("Change the rules", use_module, name, name not in self.anchor.value.modules)
        self.refresh()

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        for name, tick in self._ticks.items():
            tick.setChecked(name in self.anchor.value.modules)


class WorldData(QWidget):
    """A page is made when it is first shown."""

    def __init__(self, document: Document, records_only: bool = False) -> None:
        super().__init__()
        self._document = document
        self.pages: dict[str, RecordPage | Form] = {}
        self._names = [name for name in TABLES if name != PLACEMENTS.name] + [_RULES, _DETAILS] * (
            not records_only
        )
        self.sections, self._stack = QListWidget(), QStackedWidget()
        self.sections.setAccessibleName("Sections")
        self.sections.setIconSize(QSize(17, 17))
        for name in self._names:
            title = TABLES[name].title if name in TABLES else name
            QListWidgetItem(
                icon(WORLD_ICONS.get(name, "cog-outline" if name == _RULES else "card-text-outline")),
                title,
                self.sections,
            )
        self.sections.setFixedWidth(self.sections.sizeHintForColumn(0) + theme.WIDE)
        self.sections.setCurrentRow(0)
        self.sections.currentRowChanged.connect(lambda: self._show())
        edge = boxed(row(), "rule")
        edge.setFixedWidth(1)
        self.setLayout(row(self.sections, edge, self._stack, spacing=0))
        document.changed.connect(self._document_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self, origin: object = None) -> RecordPage | Form:
        content, rows = self._document.content, range(self.sections.count())
        for index, name in zip(rows, self._names, strict=True):
            is_of_use = content.tables.get(name) or is_table_of_use(name, content.one(WORLD).modules)
            self.sections.setRowHidden(index, not is_of_use and index != self.sections.currentRow())
        name, document = self._names[self.sections.currentRow()], self._document
        if name not in self.pages:
            if name in TABLES:
                self.pages[name] = RecordPage(document, _collection(TABLES[name]))
            else:
                place, build = (WORLD.place(), _Rules) if name == _RULES else (ENVELOPE.place(), details_form)
                self.pages[name] = Form(document, place, build, theme.WIDE)
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(page := self.pages[name])
        if isinstance(page, Form):
            page.show_place(page.place, origin)
        return page

    def _document_changed(self, change: Change) -> None:
        if self.isVisible():
            self._show(change.origin)

    def reveal(self, place: Place) -> None:
        is_detail = place.table == ENVELOPE.name or (
            place.path == ("description_key",) and place.table == WORLD.name
        )
        name = _DETAILS if is_detail else _RULES if place.table == WORLD.name else place.table
        if name in self._names:
            self.sections.setCurrentRow(self._names.index(name))
            page = self._show()
            if isinstance(page, Form) or page.reveal(place):
                (page if isinstance(page, Form) else page.form).focus_on(place)
