"""Frozen records, which may carry the flaws of the file they were read from."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, Strict, ValidationInfo, model_validator
from pydantic.alias_generators import to_camel

T = TypeVar("T")
R = TypeVar("R", bound="Record")

Many = Annotated[tuple[T, ...], Strict(False)]
Scalar = bool | int | str
# Field names and list indexes, from a record down to something inside it.
Path = tuple[str | int, ...]

FROM_FILE = "from file"


@dataclass(frozen=True)
class Flaw:
    """A part of a file that did not fit its record. It is kept, reported and written back as it was."""

    kind: Literal["missing", "unknown", "mistyped", "repeated", "null", "unreadable"]
    name: str
    value: Any = None
    expected: str = ""
    # The words that the field allows, when it allows only some.
    options: tuple[str, ...] = ()


def json_name(field: str) -> str:
    return to_camel(field.rstrip("_"))


class Record(BaseModel):
    """An optional field that is None is absent from the file."""

    model_config = ConfigDict(
        frozen=True,
        strict=True,
        extra="forbid",
        alias_generator=json_name,
        validate_by_name=True,
        defer_build=True,
    )
    # Whether text in its place in a file is kept as an unreadable record of this class.
    keeps_typing: ClassVar[bool] = False

    flaws: tuple[InstanceOf[Flaw], ...] = Field(default=(), exclude=True, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_null(cls, data: Any, info: ValidationInfo) -> Any:
        # A null must take the slow way in, which remembers to write it back.
        if info.context is FROM_FILE and type(data) is dict and None in data.values():
            raise ValueError("null")
        return data

    def edited(self, **changes: Any) -> Self:
        """A validated copy. Giving a field a value mends the flaw that stood in for it."""
        if not self.flaws:
            return type(self)(**{**self.__dict__, **changes})
        names = {json_name(name) for name in changes}
        flaws = tuple(
            flaw
            for flaw in self.flaws
            if flaw.kind == "repeated" or (flaw.kind != "unreadable" and flaw.name not in names)
        )
        return type(self)(**{**self.__dict__, "flaws": flaws, **changes})

    def lacks(self, field: str) -> bool:
        """Whether a field holds only a stand-in, because the file had nothing usable there."""
        return bool(self.flaws) and any(
            flaw.kind == "unreadable"
            or (flaw.kind in ("missing", "mistyped") and flaw.name == json_name(field))
            for flaw in self.flaws
        )

    @property
    def is_damaged(self) -> bool:
        """Whether one of its own fields could not be read. A null is read as absent, so it does not count."""
        return bool(self.flaws) and any(flaw.kind != "null" for flaw in self.flaws)

    @property
    def raw_text(self) -> str:
        """The words that the file has in place of this record, such as a condition that cannot be read."""
        for flaw in self.flaws:
            if flaw.kind == "unreadable" and isinstance(flaw.value, str) and flaw.value.strip():
                return flaw.value
        return ""

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        theirs = other.__dict__
        for name, value in self.__dict__.items():
            if value is not theirs[name] and not same(value, theirs[name]):
                return False
        return True


def same(left: Any, right: Any) -> bool:
    """Equality under which `true` is not `1`."""
    if left is right:
        return True
    if type(left) is not type(right):
        return False
    if type(left) is tuple:
        return len(left) == len(right) and all(map(same, left, right))
    return bool(left == right)


def record_classes(annotation: Any) -> tuple[type[Record], ...]:
    """The records that a type can hold, through unions and lists."""
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return (annotation,)
    return tuple(found for part in get_args(annotation) for found in record_classes(part))


@cache
def fields_of(cls: type[Record]) -> dict[str, str]:
    """The JSON name of each field."""
    cls.model_rebuild()
    return {name: json_name(name) for name in cls.model_fields if name != "flaws"}


@cache
def _nested_fields(cls: type[Record]) -> tuple[str, ...]:
    return tuple(name for name in fields_of(cls) if record_classes(cls.model_fields[name].annotation))


def walk(record: Record, path: Path = ()) -> Iterator[tuple[Path, Record]]:
    """The record and every record inside it, parents first."""
    found: list[tuple[Path, Record]] = []
    _gather(record, path, found)
    return iter(found)


def _gather(record: Record, path: Path, found: list[tuple[Path, Record]]) -> None:
    found.append((path, record))
    values = record.__dict__
    for name in _nested_fields(type(record)):
        if type(value := values[name]) is tuple:
            for index, item in enumerate(value):
                _gather(item, (*path, name, index), found)
        elif value is not None:
            _gather(value, (*path, name), found)


def rewrite(record: R, change: Callable[[Any], Any]) -> R:
    """Passes the record and each one inside it through `change`. What is unchanged stays the same object."""
    changes: dict[str, Any] = {}
    for name in _nested_fields(type(record)):
        value = record.__dict__[name]
        if type(value) is tuple:
            items = tuple([rewrite(item, change) for item in value])
            if any(map(operator.is_not, items, value)):
                changes[name] = items
        elif value is not None and (new := rewrite(value, change)) is not value:
            changes[name] = new
    result: R = change(record.edited(**changes) if changes else record)
    return result


def value_at(value: Any, path: Path) -> Any:
    """What stands at the path, or None where the path leads nowhere."""
    for step in path:
        if isinstance(value, tuple):
            value = value[step] if isinstance(step, int) and step < len(value) else None
        elif isinstance(value, dict):
            value = value.get(step)
        else:
            value = getattr(value, str(step), None)
    return value


def replaced_at(value: Any, path: Path, new: Any) -> Any:
    """A copy with `new` at the path. None removes an item of a list or a mapping."""
    if not path:
        return new
    step = path[0]
    inner = replaced_at(value_at(value, (step,)), path[1:], new)
    if hasattr(value, "edited"):
        return value.edited(**{str(step): inner})
    if isinstance(step, int):
        items = value or ()
        return (*items[:step], *(() if inner is None else (inner,)), *items[step + 1 :])
    return {key: item for key, item in {**(value or {}), step: inner}.items() if item is not None} or None
