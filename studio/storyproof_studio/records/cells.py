"""One field of a record as a cell of a table: how it reads, how it sorts, and what typing in it does."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from storyproof.base.wording import humanized
from storyproof.model.content import STRINGS, Content
from storyproof.model.field_metadata import About, described_fields, shape_of_field
from storyproof.model.records import Record
from storyproof_studio.forms.pick_fields import Option
from storyproof_studio.forms.schema import options_for
from storyproof_studio.forms.text_fields import read_whole


@dataclass(frozen=True)
class Column:
    cls: type[Record]
    field: str
    # The heading, which is shorter than the field's title in the form.
    title: str

    @cached_property
    def about(self) -> About:
        return described_fields(self.cls)[self.field]

    @cached_property
    def shape(self) -> Any:
        return shape_of_field(self.cls, self.field)

    @property
    def is_optional(self) -> bool:
        return self.cls.model_fields[self.field].default is None

    @property
    def is_picked(self) -> bool:
        return bool(self.about.refers) or get_origin(self.shape) is Literal

    def options(self, content: Content) -> list[Option]:
        if self.about.refers:
            return [*[(None, "None")] * self.is_optional, *options_for(content, self.about)]
        return [(arg, humanized(arg)) for arg in get_args(self.shape)]

    def words(self, content: Content, value: Any) -> str:
        if value is None or self.shape is bool:
            return ""
        if self.about.refers:
            record = content.tables.get(self.about.refers[0], {}).get(value)
            return (
                content[STRINGS].get(record.name_key) or humanized(value) if record else f"{value} (missing)"
            )
        return humanized(value) if self.is_picked else f"{value}{'%' * self.about.unit.startswith('%')}"

    def rank(self, content: Content, value: Any) -> float | str:
        if self.shape in (int, bool):
            return float("-inf") if value is None else float(value)
        return self.words(content, value).casefold()

    def is_out_of_range(self, value: Any) -> bool:
        low, high = self.about.low, self.about.high
        return type(value) is int and low is not None and high is not None and not low <= value <= high

    def read(self, content: Content, text: str) -> int | None:
        """May raise `EditError`."""
        if self.is_optional and not text.strip():
            return None
        return self._read_number(content, text)

    def _read_number(self, content: Content, text: str) -> int:
        return read_whole(text.strip().removesuffix("%"))
