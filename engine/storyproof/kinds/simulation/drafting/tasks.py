"""What a model can draft in a simulation."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from storyproof.drafting.record_fields import Leaf, Notation
from storyproof.drafting.records import DraftRecord, Sort
from storyproof.drafting.task import DraftTask
from storyproof.drafting.translation import Translate
from storyproof.kinds.simulation.edits.money_input import currency_of, read_sum
from storyproof.kinds.simulation.schema import CENTS, TABLES, Answer, Effects
from storyproof.model.field_metadata import shape_of_field
from storyproof.model.records import Path, Record, record_classes

# A new record's effects are these alone, which keeps the schema within a small model's reach.
_USUAL_EFFECTS = ("money", "stats", "affinity", "trust", "respect", "resentment")
_NEW_ANSWERS = 2
# A model gives a sum in cents, and a person reads and types it as money.
_MONEY = Notation(
    lambda content, cents: currency_of(content).spell(cents),
    lambda content, text: read_sum(currency_of(content), text),
)


class DraftSimulationRecord(DraftRecord):
    genre = "week-by-week life game"
    sorts: ClassVar[Mapping[str, Sort]] = {
        table.noun: Sort(name, ("effects", "answers", "reward")) for name, table in TABLES.items()
    }

    def field_leaves(
        self, cls: type[Record], name: str, parts: tuple[str, ...], was: Any, path: Path
    ) -> Iterator[Leaf]:
        if record_classes(shape_of_field(cls, name)) != (Answer,):
            for leaf in super().field_leaves(cls, name, parts, was, path):
                yield leaf._replace(notation=_MONEY) if leaf.about.unit == CENTS else leaf
        elif name in parts:
            for index, answer in enumerate([None] * _NEW_ANSWERS if was is None else was):
                yield from self.leaves(Answer, ("effects",), answer, (*path, index))

    def is_asked(self, cls: type[Record], name: str, parts: tuple[str, ...], was: Any) -> bool:
        if cls is Effects:
            return name in _USUAL_EFFECTS or was is not None
        if (cls, name) == (Answer, "requires"):
            return was is not None
        return super().is_asked(cls, name, parts, was)


PART: dict[str, type[DraftTask]] = {
    "record": DraftSimulationRecord,
    "translate": Translate,
    "fix": DraftSimulationRecord,
}
