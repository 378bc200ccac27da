"""A simulation's Data view."""

from functools import partial
from typing import Any

from storyproof.editing.record_operations import operations_of
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.printing import print_condition
from storyproof.kinds.simulation.edits.money_input import currency_of, read_sum
from storyproof.kinds.simulation.schema import CENTS, SETTINGS, TABLES, Settings
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.content import Content
from storyproof.model.envelope import ENVELOPE
from storyproof_studio.document.document import Document
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.record_form import NamedRecordForm
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.kinds.simulation.icons import SIMULATION_ICONS
from storyproof_studio.kinds.simulation.money_field import CurrencyField
from storyproof_studio.kinds.simulation.uses import RecordUses
from storyproof_studio.records.cells import Column
from storyproof_studio.records.grid import RecordGrid
from storyproof_studio.records.page import RecordPage
from storyproof_studio.records.sections import (
    Section,
    SectionedData,
    collection_of,
    details_section,
    form_section,
)
from storyproof_studio.widgets import theme

_WHEN = {"condition": "When"}
# The sections in order, each with the fields that its table shows and their headings.
_COLUMNS = {
    "jobs": {
        "place": "Place",
        "wage": "Wage",
        "hours": "Hours",
        "min_shifts": "Expects",
        "max_shifts": "Offers",
        "vacancy": "Advertised",
    },
    "courses": {"place": "Place", "fee": "Fee", "hours": "Hours", "lessons": "Lessons", "most": "A week"},
    "homes": {"rent": "Rent", "price": "Moving in", "grace": "Grace", "evicts_to": "Evicts to"},
    "activities": {
        "place": "Place",
        "price": "Price",
        "hours": "Hours",
        "most": "A week",
        "cooldown": "Rest",
    },
    "items": {"place": "Place", "price": "Price", "wear": "Wear", "repair": "Mending"},
    "places": {"hours": "Hours", "fare": "Fare", "prices": "Prices", "swing": "Swing"},
    "needs": {"initial": "Starts at", "drift": "Each week", "low": "Low below"},
    "attributes": {
        "initial": "Starts at",
        "min": "Lowest",
        "max": "Highest",
        "drift": "Each week",
        "hidden": "Hidden",
    },
    "flags": {"initial": "Starts set", "hidden": "Hidden"},
    "people": {"affinity": "Affinity", "trust": "Trust", "respect": "Respect", "resentment": "Resentment"},
    "events": {"trigger": "Happens", "weight": "Weight", "cooldown": "Rest", "once": "Once"},
    "remarks": {"weight": "Weight", "cooldown": "Rest"},
    "goals": _WHEN,
    "failures": _WHEN,
    "achievements": _WHEN,
}


class _Column(Column):
    """Adds conditions and sums of money."""

    def words(self, content: Content, value: Any) -> str:
        if value is not None and self.shape is Comparison:
            return print_condition(value, DIALECT)
        if value is not None and self.about.unit == CENTS:
            return currency_of(content).spell(value)
        return super().words(content, value)

    def _read_number(self, content: Content, text: str) -> int:
        if self.about.unit == CENTS:
            return read_sum(currency_of(content), text)
        return super()._read_number(content, text)


def _record_form(table: str, anchor: Anchor) -> Field:
    form = NamedRecordForm(table, anchor)
    form.box.addSpacing(theme.GAP)
    form.add(RecordUses(anchor))
    return form


def _page(table: str, document: Document) -> RecordPage:
    figures = [_Column(TABLES[table].record, *column) for column in _COLUMNS[table].items()]
    collection = collection_of(operations_of(document.content), table, SIMULATION_ICONS[table], _record_form)
    return RecordPage(document, collection, RecordGrid(document, figures))


def _rules_form(anchor: Anchor) -> Field:
    form = RecordForm(anchor, Settings, skip=("description_key",))
    form.add_labelled("Money is written", CurrencyField(anchor), form.names_width, "How 123456 cents look.")
    return form


class SimulationData(SectionedData):
    def __init__(self, document: Document, records_only: bool = False) -> None:
        """A pack may replace the rules, so they count as a record."""
        sections = {
            name: Section(TABLES[name].title, SIMULATION_ICONS[name], partial(_page, name))
            for name in _COLUMNS
        }
        sections[SETTINGS.name] = form_section("Rules", "cog-outline", SETTINGS.place(), _rules_form)
        super().__init__(
            document, sections | ({} if records_only else {ENVELOPE.name: details_section(SETTINGS.place())})
        )
