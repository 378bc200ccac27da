"""The campaign that an import builds: a new one, or the one embedded in an exported map."""

import re
from collections.abc import Iterable
from typing import Any

from storyproof.base.identifiers import key_part, unique
from storyproof.base.json_text import parse_json_text
from storyproof.formats import FileError
from storyproof.kinds.world.kind import WorldKind
from storyproof.kinds.world.schema import TABLES
from storyproof.model.content import STRAYS
from storyproof.model.records import walk
from storyproof.model.text_keys import entries
from storyproof.registry import kind_id_of
from storyproof.text.names import word_slug
from storyproof.validation.campaign_json import read_campaign, starter_envelope, write_campaign

CARRIED_FORMAT = 1
_COLORS = ("#3f5bd0", "#d9534f", "#1a9c6b", "#b05fd6", "#e08a1e", "#12a0b0", "#d6539a", "#7a8a1e")


class WorldDraft:
    def __init__(self, campaign: dict[str, Any], is_carried: bool) -> None:
        self.campaign, self.is_carried = campaign, is_carried
        self.world: dict[str, Any] = campaign["campaign"]["content"]
        self.strings: dict[str, str] = campaign["strings"]

    @staticmethod
    def new(title: str) -> "WorldDraft":
        world = {"descriptionKey": "campaign.description", "modules": ["day", "terrain", "zones"], "day": {}}
        return WorldDraft(starter_envelope(title, WorldKind.id, world | {"map": {}}, {}), is_carried=False)

    @staticmethod
    def carried(text: str) -> "WorldDraft":
        """Reads the embedded campaign. Raises `FileError` unless it has the structure of a world."""
        raw = parse_json_text(text, where := "The property “storyproof”")
        if not isinstance(raw, dict) or raw.get("formatVersion") != CARRIED_FORMAT:
            raise FileError(f"{where} was not written by this version of Storyproof.")
        content = read_campaign(raw.get("campaign"), where)
        if (
            kind_id_of(content) != WorldKind.id
            or any(part.flaws for _, record in entries(content) for _, part in walk(record))
            or content[STRAYS]
        ):
            raise FileError(f"{where} is damaged.")
        return WorldDraft(write_campaign(content), is_carried=True)

    def table(self, name: str) -> dict[str, dict[str, Any]]:
        records: dict[str, dict[str, Any]] = self.world.setdefault(name, {})
        return records

    def add(self, table: str, key: str, name: str, **fields: Any) -> None:
        text = unique(f"{TABLES[table].noun}.{key_part(key)}.name", self.strings)
        self.strings[text] = name
        color = _COLORS[len(self.table(table)) % len(_COLORS)]
        self.table(table)[key] = {"nameKey": text, "color": color, **fields}


class Ids:
    """Assigns a record id to each name in the map. A name that is already an id refers to that record."""

    def __init__(self, taken: Iterable[str], noun: str) -> None:
        self._known, self._noun = {key: key for key in taken}, noun
        self._taken = set(self._known)
        self._last: dict[str, int] = {}

    def find(self, name: str) -> str | None:
        return self._known.get(name)

    def make(self, name: str, is_exact: bool = False) -> str:
        key = stem = name if is_exact and re.fullmatch(r"\w+", name) else word_slug(name, self._noun)
        while key in self._taken:
            self._last[stem] = self._last.get(stem, 1) + 1
            key = f"{stem}_{self._last[stem]}"
        self._taken.add(key)
        self._known.setdefault(name, key)
        return key
