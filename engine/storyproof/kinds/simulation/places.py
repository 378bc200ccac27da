"""What the parts of a simulation are called, for people, translators and scripts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.simulation.checks.placeholders import is_prose, placeholder_findings, printable_fields
from storyproof.kinds.simulation.rulebook import lasting_name
from storyproof.kinds.simulation.schema import EVENTS, SETTINGS, TABLES
from storyproof.kinds.simulation.vocabulary import readings
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.envelope import ENVELOPE
from storyproof.model.findings import Finding
from storyproof.model.json_path import json_path
from storyproof.model.text_keys import text_keys
from storyproof.text.braces import translation_findings
from storyproof.text.lines import LineContext, Printable, SourceLine, Texts
from storyproof.text.placeholders import sketch

_ROLES = {
    "low_text_key": "Said when it is low",
    "label_key": "Answer",
    "won_key": "Told on winning",
    "out_of_time_key": "Told when time runs out",
}


def name_of(content: Content, table: str, key: str) -> str:
    """A remark is called by its words."""
    record = content.tables.get(table, {}).get(key)
    return (record and content[STRINGS].get(lasting_name(record))) or humanized(key)


def describe_place(content: Content, place: Place) -> str:
    if place.table not in TABLES:
        return {STRINGS.name: "Texts", SETTINGS.name: "Rules"}.get(place.table, "Campaign details")
    whole = f"{TABLES[place.table].noun.capitalize()} {quoted(name_of(content, place.table, place.key))}"
    if place.path[:1] == ("answers",) and len(place.path) > 1:
        label = content[STRINGS].get(content.at(place.entry.at(*place.path[:2], "label_key")), "")
        return f"{whole}, answer {quoted(label) if label else int(place.path[1]) + 1}"
    return whole


def located(content: Content, finding: Finding) -> Finding:
    place = finding.place
    if stray := place.table == STRAYS.name and content[STRAYS][place.key]:
        place = Place(stray.table, stray.flaw.name)
    field = json_path(content, place, {SETTINGS.name: "campaign.content"})
    return replace(finding, where=describe_place(content, place), field=field)


class SimulationTexts(Texts):
    def __init__(self, content: Content) -> None:
        self._content, self._readings = content, readings(content)
        self.printable: Mapping[str, Printable] = {
            name: Printable(each.initial, {}, each.low, each.high, self._label_key(each.table, each.key))
            for name, field in printable_fields(self._readings).items()
            if not (each := self._readings[field]).is_hidden
        }

    def _label_key(self, table: str, key: str) -> str:
        return lasting_name(self._content.tables[table][key]) if table else ""

    def lines(self) -> Iterator[SourceLine]:
        for table in (ENVELOPE.name, SETTINGS.name, *TABLES):
            for key, record in sorted(self._content.tables.get(table, {}).items()):
                for path, text_key in text_keys(record):
                    yield SourceLine(text_key, place := Place(table, key, path), is_prose(place))

    def scene(self, place: Place) -> str:
        if place.table == EVENTS.name:
            return describe_place(self._content, place.entry)
        return TABLES[place.table].title if place.table in TABLES else "The game"

    def context(self, place: Place, strings: Mapping[str, str]) -> LineContext:
        field = str(place.path[-1])
        role = _ROLES.get(field) or humanized(field.removesuffix("_key"))
        if field == "text_key" and len(place.path) > 1:
            role = "What comes of the answer"
        elif place.key and field in ("description_key", "low_text_key"):
            role = f"{name_of(self._content, place.table, place.key)}: {role.lower()}"
        return LineContext(self.scene(place), role)

    def leads_to(self, place: Place, strings: Mapping[str, str]) -> tuple[str, ...]:
        if place.path[:1] != ("answers",):
            return ()
        before = place.entry.at("text_key") if place.path[-1] == "label_key" else place.parent.at("label_key")
        return (quoted(sketch(strings.get(self._content.at(before), "")), 160),)

    def errors(self, text: str, place: Place) -> Iterable[Finding]:
        source = self._content[STRINGS].get(self._content.at(place), "")
        unreadable = translation_findings(text, source, place, self.printable)
        return unreadable or placeholder_findings(text, place, self._readings)
