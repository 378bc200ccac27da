"""What the parts of a world are called, for people, translators and scripts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.world.adventure.lines import KEYS, NAMES, line_findings
from storyproof.kinds.world.adventure.words import NUMBERS
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TABLES, TERRAIN_ROWS, WORLD, ZONE_ROWS
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.envelope import ENVELOPE
from storyproof.model.findings import Finding
from storyproof.model.json_path import json_path
from storyproof.model.text_keys import text_keys
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof.text.braces import translation_findings
from storyproof.text.lines import LineContext, Printable, SourceLine, Texts

_LAYERS = {TERRAIN_ROWS.name: "terrain", ZONE_ROWS.name: "zones"}
_PRINTED = {
    **{name: f"{name}s" for name in ("zone", "faction", "quest", "topic")},
    "ability": "abilities",
    "status": "statuses",
    "name": "stats",
    "task": "quests",
}
_NARRATED = {"told": "What happens", "offered": "A move on offer", "shown": "Part of a line"}
# By a text's field; or, for what an effect tells, by the nearest thing that holds it.
_ROLES: dict[str | int, str] = {
    "name_key": "Name",
    "description_key": "About {name}",
    "phrase_key": "{name}, as it stands in the narrator's sentences",
    "greeting_key": "What {name} says when talked to",
    "refusal_key": "Why the player is turned back: {name}",
    "label_key": "The move that uses {name}",
    "task_key": "What to do next in “{name}”",
    "use": "Told on using {name}",
    "on_take": "Told on first taking {name}",
    "on_open": "Told on opening {name}",
    "first": "Told on first coming to {name}",
    "stages": "Told when a stage of “{name}” is done",
    "topics": "Told after the reply",
    "abilities": "Told on using {name}",
    "delays": "Told when it happens: {name}",
}
_TALK = {"name_key": "The player says it to {name}", "reply_key": "Reply"}


def name_of(content: Content, table: str, key: str) -> str:
    """An object is called after its blueprint."""
    record = content.tables.get(table, {}).get(key)
    if table == PLACEMENTS.name and record:
        return name_of(content, BLUEPRINTS.name, record.blueprint)
    return (record and content[STRINGS].get(record.name_key)) or humanized(key)


def describe_place(content: Content, place: Place) -> str:
    if place.table in _LAYERS:
        return f"Map, {_LAYERS[place.table]}" + (place.key and f", row {place.key}")
    if place.table == PLACEMENTS.name and (placed := content[PLACEMENTS].get(place.key)):
        return f"{name_of(content, place.table, place.key)} at {placed.x}, {placed.y}"
    if place.table == PLAYTESTS.name:
        return f"Script {quoted(humanized(place.key.rpartition('.')[0]))}"
    if place.table in TABLES:
        return f"{TABLES[place.table].noun.capitalize()} {quoted(name_of(content, place.table, place.key))}"
    return {STRINGS.name: "Texts", WORLD.name: "Rules"}.get(place.table, "Campaign details")


def located(content: Content, finding: Finding) -> Finding:
    place = finding.place
    if place.table == STRAYS.name:
        stray = content[STRAYS][place.key]
        place = Place(stray.table, stray.flaw.name)
    if place.table in _LAYERS:
        field = f"campaign.content.map.{_LAYERS[place.table]}" + (place.key and f"[{place.key}]")
    elif place.table == PLAYTESTS.name:
        is_alone = len(content[PLAYTESTS][place.key].playthroughs) == 1
        field = json_path(content, place, {}).partition(f"{place.key}.playthroughs")[2]
        field = field.removeprefix("[0].") if is_alone else field
    else:
        field = json_path(content, place, {WORLD.name: "campaign.content"})
    return replace(finding, where=describe_place(content, place), field=field)


class WorldTexts(Texts):
    """Only the lines of an adventure's narrator have placeholders."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._is_narrated = "adventure" in content.one(WORLD).modules
        names = sorted({name for other in NAMES.values() for name in other}) if self._is_narrated else ()
        self.printable: Mapping[str, Printable] = {name: self._example(name) for name in names}

    def _example(self, name: str) -> Printable:
        """One of the things that a placeholder might print, for a translator's preview."""
        if name in NUMBERS:
            return Printable(3, {}, 1)
        records = self._content.tables.get(_PRINTED.get(name, BLUEPRINTS.name), {})
        if not (key := min(records, default="")):
            return Printable(name, {name: None})
        return Printable(key, {key: getattr(records[key], "phrase_key", None) or records[key].name_key})

    def lines(self) -> Iterator[SourceLine]:
        for table in (ENVELOPE.name, WORLD.name, *TABLES):
            for key, record in sorted(self._content.tables.get(table, {}).items()):
                yield from (
                    SourceLine(text_key, Place(table, key, path)) for path, text_key in text_keys(record)
                )
        yield from (SourceLine(key, STRINGS.place(key), True) for key in KEYS if self._is_narrated)

    def scene(self, place: Place) -> str:
        if place.table == STRINGS.name:
            return "The narrator"
        return TABLES[place.table].title if place.table in TABLES else "The game"

    def context(self, place: Place, strings: Mapping[str, str]) -> LineContext:
        if place.table == STRINGS.name:
            return LineContext(self.scene(place), _NARRATED[place.key.split(".")[1]])
        content, field = self._content, str(place.path[-1])
        if not place.key:
            return LineContext(self.scene(place), humanized(field.removesuffix("_key")))
        name, speaker = name_of(content, place.table, place.key), None
        steps = (step for step in (*reversed(place.path), place.table) if step in _ROLES)
        role = _ROLES.get(next(steps, "") if field == "text_key" else field, "{field} of {name}")
        if place.table == "topics" and field in _TALK:
            listener = content.at(place.entry.at("speaker"))
            role, name = _TALK[field], name_of(content, BLUEPRINTS.name, listener) if listener else "anyone"
            speaker = name if listener and field == "reply_key" else None
        role = role.format(name=name, field=humanized(field.removesuffix("_key")))
        return LineContext(self.scene(place), role, speaker)

    def leads_to(self, place: Place, strings: Mapping[str, str]) -> tuple[str, ...]:
        is_answer = place.table == "topics" and place.path != ("name_key",)
        return (quoted(name_of(self._content, place.table, place.key), 160),) if is_answer else ()

    def errors(self, text: str, place: Place) -> Iterable[Finding]:
        if place.table != STRINGS.name:
            return ()
        source = self._content[STRINGS].get(place.key) or MESSAGES[place.key]
        return translation_findings(text, source, place, self.printable) or line_findings(text, place)
