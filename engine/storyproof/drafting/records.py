"""Drafting or mending one record of a kind whose schema says what its fields are about."""

import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Literal, NamedTuple, get_args, get_origin

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.wording import humanized, listed
from storyproof.drafting.field_text import NONE, answer_as_text, read_text, value_as_text
from storyproof.drafting.parts import Ask, Part, Slot
from storyproof.drafting.record_fields import Leaf
from storyproof.drafting.schemas import Schema, group, one_of, several, whole, words
from storyproof.drafting.task import DraftTask, clipped, finding_brief
from storyproof.editing.record_operations import operations_of
from storyproof.editing.texts import add_text
from storyproof.expressions.conditions import Comparison, Relation
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.field_metadata import About, described_fields, referents, shape_of_field
from storyproof.model.findings import Finding
from storyproof.model.patch import WorkingCopy
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Path, Record, json_name, value_at, walk
from storyproof.model.swatches import COLOR_NAMES, COLORS, ICONS
from storyproof.registry import kind_of
from storyproof.text.names import word_slug

_MOST_OPTIONS, _LARGEST = 24, 1_000_000


class Sort(NamedTuple):
    table: str
    # The optional parts that a record of this sort has.
    parts: tuple[str, ...] = ()


class DraftRecord(DraftTask):
    """A kind subclasses it to say what can be drafted, and which fields a model is asked for."""

    title = "Draft a record"
    # What a model is told that the game is.
    genre: ClassVar[str]
    # By what a person calls each.
    sorts: ClassVar[Mapping[str, Sort]]

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._operations, sorts = operations_of(content), self.sorts
        self._place = self.record_to_mend(ask.finding) if ask.finding else None
        self._old: Record | None = content.at(self._place) if self._place else None
        if self._place:
            self._table, self._noun = self._place.table, self._operations.tables[self._place.table].noun
            parts = tuple(
                name for name, value in self._old.__dict__.items() if isinstance(value, Record | tuple)
            )
            self.watched = [self._place]
        elif ask.record in sorts:
            (self._table, parts), self._noun = sorts[ask.record], ask.record
        else:
            raise EditError(f"Say what to draft: {listed(sorts, most=20)}.")
        self._fields = kind_of(content).words(content).fields()[: 2 * _MOST_OPTIONS]
        self._listed = self._operations.tables[self._table]
        self._leaves = [
            leaf for leaf in self.leaves(self._listed.record, parts, self._old) if self._schema_of(leaf)
        ]

    def record_to_mend(self, finding: Finding) -> Place:
        place = finding.place.entry
        if place.table not in self._operations.tables or self.content.at(place) is None:
            raise EditError("A model can mend a record, but not the map or the rules.")
        return place

    def is_of_sort(self, record: Record, noun: str) -> bool:
        """Whether another record of the same table is a fair example for the model."""
        return True

    def leaves(self, cls: type[Record], parts: tuple[str, ...], old: Any, path: Path = ()) -> Iterator[Leaf]:
        """The fields that a model is asked for, as one flat list."""
        for name in described_fields(cls):
            yield from self.field_leaves(cls, name, parts, getattr(old, name, None), (*path, name))

    def field_leaves(
        self, cls: type[Record], name: str, parts: tuple[str, ...], was: Any, path: Path
    ) -> Iterator[Leaf]:
        shape = shape_of_field(cls, name)
        if shape is not Comparison and isinstance(shape, type) and issubclass(shape, Record):
            yield from self.leaves(shape, (), was, path) if name in parts else ()
        elif self.is_asked(cls, name, parts, was):
            yield Leaf(path, described_fields(cls)[name], shape, cls.model_fields[name].default is None)

    def is_asked(self, cls: type[Record], name: str, parts: tuple[str, ...], was: Any) -> bool:
        if name.startswith("follow_up"):
            return was is not None
        return name not in ("exit", "id") and (name not in ("stats", "resources") or "guest" in parts)

    def _options(self, about: About) -> list[str]:
        return list(referents(self.content, about))[:_MOST_OPTIONS]

    def context(self) -> str:
        content = self.content
        kin = [
            (key, record)
            for key, record in sorted(content.tables.get(self._table, {}).items())
            if self.is_of_sort(record, self._noun)
        ]
        examples = [
            f"- {self._shown(key, record)}"
            for key, record in kin[: self.ask.budget // 1500]
            if record is not self._old
        ]
        sections = [f"Others of its sort, to match in scale:\n{chr(10).join(examples)}"] if examples else []
        if self._place and self._old and self.ask.finding:
            sections += [
                f"It is now: {self._shown(self._place.key, self._old)}",
                finding_brief(content, self.ask.finding),
            ]
        return "\n\n".join(sections)

    def _shown(self, key: str, record: Record) -> str:
        return clipped(
            f"{self._operations.name_of(self.content, self._table, key)}: "
            f"{json.dumps(write_record(record), ensure_ascii=False)}",
            700,
        )

    def instructions(self) -> str:
        lines = [
            f"Give this {self._noun} again, changed as little as will mend the problem."
            if self._old
            else f"Design a new {self._noun} for this {self.genre}."
        ]
        for leaf in self._leaves:
            how = " A list of tests, which must all hold." if leaf.shape is Comparison else ""
            lines.append(
                (
                    f"- {leaf.name}: {leaf.title}{leaf.about.unit and f' ({leaf.about.unit})'}. "
                    f"{leaf.about.tip}{how}"
                ).strip()
            )
        return "\n".join(lines)

    def _schema_of(self, leaf: Leaf) -> Schema | None:
        about, shape = leaf.about, leaf.shape
        number = whole(
            max(-_LARGEST if about.low is None else about.low, -_LARGEST),
            min(about.high or _LARGEST, _LARGEST),
        )
        if leaf.is_text:
            return words(240 if about.sort == "prose" else 40)
        if about.sort in ("color", "icon"):
            # The offered ones may not hold its own, so a mend of something else would have to change it.
            is_kept = self._old and self.ask.finding and self.ask.finding.place.path != leaf.path
            return None if is_kept else one_of(COLORS if about.sort == "color" else ICONS)
        if shape is Comparison:
            if self._keeps_condition(leaf):
                return None
            test = group(
                variable=one_of(self._fields), sign=one_of((">=", "<=", "==")), value=whole(0, _LARGEST)
            )
            return several(test, 2, int(not leaf.is_optional))
        if shape is int:
            return {"anyOf": [number, {"type": "null"}]} if leaf.is_optional else number
        if shape is bool or get_origin(shape) is Literal:
            return {"type": "boolean"} if shape is bool else one_of(get_args(shape))
        if not (options := self._options(about)):
            return None
        if get_origin(shape) is dict:
            return several(group(id=one_of(options), amount=number), 4)
        return (
            several(one_of(options), 3)
            if get_origin(shape) is tuple
            else one_of([*options, *[NONE] * leaf.is_optional])
        )

    def _keeps_condition(self, leaf: Leaf) -> bool:
        """A model can give only plain tests, so a mend of something else would lose any arithmetic."""
        old, finding = value_at(self._old, leaf.path), self.ask.finding
        if old is None or finding is None or finding.place.path[: len(leaf.path)] == leaf.path:
            return False
        return any(isinstance(part, Relation) for _, part in walk(old))

    def schema(self) -> Schema:
        return group(**{leaf.name: self._schema_of(leaf) or {} for leaf in self._leaves})

    def parts(self, answer: Any) -> list[Part]:
        slots = {}
        for leaf in self._leaves:
            options = self._named_options(leaf)
            sort: Literal["line", "prose", "code", "pick"] = (
                "pick"
                if options
                else "prose"
                if leaf.about.sort == "prose"
                else "line"
                if leaf.is_text
                else "code"
            )
            before = value_as_text(self.content, leaf, value_at(self._old, leaf.path)) if self._old else None
            slots[leaf.name] = Slot(
                leaf.title,
                answer_as_text(self.content, leaf, answer[leaf.name]),
                sort,
                before,
                options=options,
            )
            names = options or self._named_options(leaf._replace(shape=str, is_optional=False))
            slots[leaf.name] = dataclasses.replace(
                slots[leaf.name], options=names, unit=leaf.about.unit * (not leaf.notation)
            )
        return [Part("record", f"{'Changed' if self._old else 'New'} {self._noun}", slots, is_needed=True)]

    def _named_options(self, leaf: Leaf) -> dict[str, str]:
        """For a field that names one record, icon, colour or word of a list."""
        about, content = leaf.about, self.content
        if about.sort == "color":
            return COLOR_NAMES
        if about.sort == "icon" or get_origin(leaf.shape) is Literal:
            return {arg: humanized(arg.replace("-", " ")) for arg in get_args(leaf.shape) or ICONS}
        if leaf.shape is not str or not about.refers:
            return {}
        allowed = referents(content, about)
        return ({"": "None"} if leaf.is_optional else {}) | {
            key: self._operations.name_of(content, table, key)
            for table in about.refers
            for key in content.tables.get(table, {})
            if key in allowed
        }

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        """Through the reader of files, so that a wrong value is the finding that it would be there."""
        (part,) = parts
        key = (
            self._place.key
            if self._place
            else self._operations.free_id(work, self._table, part[self._leaves[0].name])
        )
        raw: Any = write_record(self._old) if self._old else {}
        for leaf in self._leaves:
            holder, field, text = raw, json_name(str(leaf.path[-1])), part[leaf.name].strip()
            for step, inner in pairwise(leaf.path):
                if isinstance(step, str):
                    holder = holder.setdefault(json_name(step), [] if isinstance(inner, int) else {})
                    continue
                if step == len(holder):
                    holder.append({"id": unique(word_slug(text, "answer"), {item["id"] for item in holder})})
                holder = holder[step]
            if leaf.is_text and holder.get(field):
                work.put(STRINGS, holder[field], text)
            elif leaf.is_text and (text or not leaf.is_optional):
                holder[field] = add_text(work, self._listed.noun, key, leaf.name, text)
            elif (value := read_text(work, leaf, text)) is None:
                holder.pop(field, None)
            else:
                holder[field] = value
        work.set(Place(self._table, key), read_record((self._listed.record,), raw))
