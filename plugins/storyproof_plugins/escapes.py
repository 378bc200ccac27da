"""Escapes such as `<U+0004>`, for characters that a format has no way of writing."""

import re

from storyproof.base.wording import quoted
from storyproof.formats import FileError, Unit

_ESCAPE = re.compile(r"<U\+(?!D[89A-F])([0-9A-F]{4})>")
_SURROGATE = re.compile("[\ud800-\udfff]")


def escape(text: str, unsafe: re.Pattern[str]) -> str:
    return unsafe.sub(lambda match: f"<U+{ord(match[0]):04X}>", text.replace("<U+", "<U+003C>U+"))


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def unwritable(unit: Unit, cause: str) -> FileError:
    name = (unit.key or unit.source or unit.target).encode(errors="replace").decode()
    return FileError(f"The line {quoted(name, 200)} cannot be written: {cause}.")


def refuse_half_characters(unit: Unit) -> None:
    texts = (unit.key, unit.source, unit.target, unit.note, unit.context, unit.previous_source)
    if _SURROGATE.search("".join(filter(None, texts))):
        raise unwritable(unit, "it holds half of a character (a lone surrogate)")
