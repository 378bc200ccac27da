"""What a model can draft in a world."""

from collections.abc import Iterator
from typing import Any

from storyproof.drafting.record_fields import Leaf
from storyproof.drafting.records import DraftRecord, Sort
from storyproof.drafting.task import DraftTask
from storyproof.drafting.translation import Translate
from storyproof.kinds.world.relevance import is_field_read
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, TABLES, WORLD
from storyproof.model.content import Place
from storyproof.model.findings import Finding
from storyproof.model.records import Path, Record

_PLAIN_TABLES = (
    "incidents",
    "objectives",
    "failures",
    "achievements",
    "needs",
    "statuses",
    "terrains",
    "zones",
)
SORTS = {
    "building": Sort(BLUEPRINTS.name, ("footprint", "building")),
    "guest": Sort(BLUEPRINTS.name, ("guest",)),
    "staff": Sort(BLUEPRINTS.name, ("staff",)),
    **{TABLES[table].noun: Sort(table) for table in _PLAIN_TABLES},
}


class DraftWorldRecord(DraftRecord):
    genre = "management game"
    sorts = SORTS

    def record_to_mend(self, finding: Finding) -> Place:
        place = super().record_to_mend(finding)
        if finding.code == "building_never_used":
            return BLUEPRINTS.place(self.content[PLACEMENTS][place.key].blueprint)
        return place

    def is_of_sort(self, record: Record, noun: str) -> bool:
        return noun not in SORTS or all(getattr(record, part) for part in SORTS[noun].parts)

    def field_leaves(
        self, cls: type[Record], name: str, parts: tuple[str, ...], was: Any, path: Path
    ) -> Iterator[Leaf]:
        """A field of the record that none of this world's modules reads is left out."""
        if len(path) > 1 or is_field_read(cls, name, self.content.one(WORLD).modules):
            yield from super().field_leaves(cls, name, parts, was, path)


PART: dict[str, type[DraftTask]] = {
    "record": DraftWorldRecord,
    "translate": Translate,
    "fix": DraftWorldRecord,
}
