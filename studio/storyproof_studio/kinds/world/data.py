"""A world's Data view: its rules, and a page for each of its tables, all made from the schemas."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from storyproof.editing.record_operations import operations_of
from storyproof.kinds.world.edits.records import use_module
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.relevance import is_table_of_use
from storyproof.kinds.world.schema import PLACEMENTS, TABLES, WORLD, World
from storyproof.model.envelope import ENVELOPE
from storyproof_studio.document.document import Document
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.kinds.world.icons import WORLD_ICONS
from storyproof_studio.kinds.world.record_form import WorldRecordForm
from storyproof_studio.records.page import RecordPage
from storyproof_studio.records.sections import (
    Section,
    SectionedData,
    collection_of,
    details_section,
    form_section,
)
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, heading, label, row


def _page(table: str, document: Document) -> RecordPage:
    operations = operations_of(document.content)
    return RecordPage(document, collection_of(operations, table, WORLD_ICONS[table], WorldRecordForm))


class _Rules(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.add(RecordForm(anchor, World, skip=("description_key",)))
        self.box.addSpacing(theme.GAP)
        self.box.addWidget(heading("Rules in use"))
        self._ticks = {name: QCheckBox(module.title) for name, module in MODULES.items()}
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


class WorldData(SectionedData):
    def __init__(self, document: Document, records_only: bool = False) -> None:
        sections = {
            name: Section(table.title, WORLD_ICONS[name], partial(_page, name))
            for name, table in TABLES.items()
            if name != PLACEMENTS.name
        }
        rules = form_section("Rules", "cog-outline", WORLD.place(), _Rules)
        super().__init__(
            document,
            sections
            | ({} if records_only else {WORLD.name: rules, ENVELOPE.name: details_section(WORLD.place())}),
        )

    def is_of_use(self, name: str) -> bool:
        content = self._document.content
        return bool(content.tables.get(name)) or is_table_of_use(name, content.one(WORLD).modules)
