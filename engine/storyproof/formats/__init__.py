"""The plugin protocol. A format turns bytes into a story or back, and reports what it could not carry.

A plugin is a `Format` named in the entry point group `storyproof.formats`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from storyproof.core.errors import FileError
from storyproof.core.jsontext import dump_json, parse_json

__all__ = ["FileError", "Format", "Loss", "Source", "Story", "dump_json", "parse_json"]


@dataclass(frozen=True)
class Loss:
    where: str
    message: str


@dataclass(frozen=True)
class Source:
    data: bytes
    # The file's name, for messages.
    name: str
    # Which story to take from a file that holds several.
    story: str | None = None


@dataclass(frozen=True)
class Story:
    """The JSON values of a project's `campaign.json` and `editor.json`."""

    campaign: Any
    editor: Any = None


@dataclass(frozen=True, kw_only=True)
class Format:
    """`read` and `write` raise `FileError` for what they cannot do. Either may be left out."""

    name: str
    title: str
    # Lower case, with the dot.
    extensions: tuple[str, ...]
    read: Callable[[Source], tuple[Story, Sequence[Loss]]] | None = None
    write: Callable[[Story], tuple[bytes, Sequence[Loss]]] | None = None
