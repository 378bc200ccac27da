"""What passes between the drafting and a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from storyproof.base.errors import StoryproofError


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    # A strict JSON schema for the answer.
    schema: Mapping[str, Any]
    most_tokens: int


class Tokens(NamedTuple):
    sent: int = 0
    received: int = 0

    def plus(self, other: "Tokens") -> "Tokens":
        return Tokens(self.sent + other.sent, self.received + other.received)


class Reply(NamedTuple):
    text: str
    # Zeros where the server does not say.
    tokens: Tokens


class ModelError(StoryproofError):
    """`cause` names the sort of failure, for scripts. The message never holds a key."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Model(Protocol):
    def answer(self, request: Request, hear: Callable[[str], None], should_stop: Callable[[], bool]) -> Reply:
        """`hear` gets each piece as it streams in. Raises `ModelError`, or the workers' `Stopped`."""
