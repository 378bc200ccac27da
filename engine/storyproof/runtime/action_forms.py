"""The actions that take params, described for a client that knows nothing of the kind."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable


@dataclass(frozen=True)
class Option:
    value: str | int
    label: str


@dataclass(frozen=True)
class Param:
    """A parameter's value is one of its options, or a whole number if it has no options."""

    name: str
    hint: str = ""
    options: tuple[Option, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class Form:
    id: str
    params: tuple[Param, ...]


@runtime_checkable
class HasForms(Protocol):
    """Rules with moves that are too many to offer one by one."""

    def forms(self, state: Any) -> tuple[Form, ...]: ...
