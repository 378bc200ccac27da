"""JSON as people save it: any Unicode encoding, and repeated keys kept."""

import contextlib
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from storyproof.base.errors import FileError
from storyproof.base.limits import DEPTH_LIMIT_TEXT, INT_LIMIT_TEXT, MAX_INT

Pairs = list[tuple[str, Any]]


class RepeatedKeys:
    """A JSON object in which some key stands twice. It is no dict, so nothing can mistake it for one."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RepeatedKeys) and self.pairs == other.pairs


def json_object(pairs: Pairs) -> dict[str, Any] | RepeatedKeys:
    plain = dict(pairs)
    return plain if len(plain) == len(pairs) else RepeatedKeys(pairs)


def is_object(value: Any) -> bool:
    return isinstance(value, dict | RepeatedKeys)


def pairs_of(value: dict[str, Any] | RepeatedKeys) -> Iterable[tuple[str, Any]]:
    return value.pairs if isinstance(value, RepeatedKeys) else value.items()


def split_repeats(value: dict[str, Any] | RepeatedKeys) -> tuple[dict[str, Any], Pairs]:
    """The object as other JSON readers see it, where the last of equal keys wins, and the pairs it hides."""
    if isinstance(value, dict):
        return dict(value), []
    winners: dict[str, Any] = {}
    hidden = []
    for key, item in pairs_of(value):
        if key in winners:
            hidden.append((key, winners[key]))
        winners[key] = item
    return winners, hidden


def with_members(value: dict[str, Any] | RepeatedKeys, members: dict[str, Any]) -> Any:
    """A copy in which the winning pair of each named key has a new value."""
    pairs = list(pairs_of(value))
    last = {key: index for index, (key, _) in enumerate(pairs)}
    for key, item in members.items():
        if key in last:
            pairs[last[key]] = (key, item)
        else:
            pairs.append((key, item))
    return json_object(pairs)


def describe_json(value: Any) -> str:
    if is_object(value):
        return "a group of fields"
    if isinstance(value, list | tuple):
        return "a list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 40 else f"{text[:39]}…"


def decode_text(data: bytes, source: str) -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        if error.reason in ("unexpected end of data", "truncated data"):
            raise FileError(
                f"{source}, line {line}: the file is cut off in the middle of a letter."
            ) from None
        raise FileError(f"{source}, line {line}: this is not Unicode text; save the file as UTF-8.") from None


def parse_json(data: bytes, source: str) -> Any:
    return parse_json_text(decode_text(data, source), source)


def parse_json_text(text: str, source: str, first_line: int = 1) -> Any:
    if not text.strip(" \t\r\n\0"):
        raise FileError(f"{source}: the file is empty.")
    try:
        return json.loads(
            text,
            object_pairs_hook=json_object,
            parse_int=_whole_number,
            parse_float=_fraction,
            parse_constant=_constant,
        )
    except json.JSONDecodeError as error:
        position, cause = _explain(text, error)
    except _BadNumber as error:
        position, cause = _find_outside_strings(text, error.args[0]), error.args[1]
    except RecursionError:
        raise FileError(f"{source}: the file nests far past {DEPTH_LIMIT_TEXT}.") from None
    line = first_line + len(re.findall(r"\r\n?|\n", text[:position]))
    raise FileError(f"{source}, line {line}: {cause}.")


def dump_json(value: Any) -> bytes:
    """Indented UTF-8, with text left readable."""
    # Ten times as fast, for all but repeated keys, broken Unicode and very deep values.
    with contextlib.suppress(PydanticSerializationError):
        return to_json(value, indent=2) + b"\n"
    text = json.dumps(value, indent=2, ensure_ascii=False, default=_spell_repeats)
    # Half a surrogate pair has no UTF-8, and this handler happens to write its JSON escape.
    return f"{text}\n".encode("utf-8", "backslashreplace")


class _DistinctKey(str):
    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__


def _spell_repeats(value: RepeatedKeys) -> dict[str, Any]:
    return {_DistinctKey(key): item for key, item in value.pairs}


class _BadNumber(Exception):
    """Carries the number as it is written, and what is wrong with it."""


def _too_large(literal: str) -> _BadNumber:
    shown = literal if len(literal) < 30 else f"{literal[:27]}…"
    return _BadNumber(literal, f"the number {shown} is past {INT_LIMIT_TEXT}")


def _whole_number(literal: str) -> int:
    if len(literal) > 17 or abs(number := int(literal)) > MAX_INT:
        raise _too_large(literal)
    return number


def _fraction(literal: str) -> int | float:
    number = float(literal)
    if abs(number) >= MAX_INT and (abs(number) > MAX_INT or abs(Decimal(literal)) > MAX_INT):
        raise _too_large(literal)
    # JSON has one kind of number, and some tools write 3 as 3.0.
    return int(number) if number.is_integer() else number


def _constant(literal: str) -> None:
    raise _BadNumber(literal, f"{literal} is not a number that JSON allows")


def _find_outside_strings(text: str, literal: str) -> int:
    tokens = re.finditer(r'"(?:[^"\\]+|\\.)*+"|[-+.\w]+', text)
    return next((token.start() for token in tokens if token[0] == literal), 0)


_CAUSES = {
    "Expecting ',' delimiter": "a comma or a closing bracket is missing before this point",
    "Expecting ':' delimiter": "a colon is missing after a field's name",
    "Expecting property name": "a field's name in straight double quotes should stand here",
    "Expecting value": "a value should stand here",
    "Extra data": "there is more text after the end of the JSON",
    "Invalid control character": "a text holds a raw line break or tab, or lacks its closing quote",
    "Invalid \\": "a backslash in a text must be written twice",
}


def _explain(text: str, error: json.JSONDecodeError) -> tuple[int, str]:
    if marker := re.search(r"^<{7} ", text, re.MULTILINE):
        return marker.start(), "git left conflict markers here; finish the merge first"
    body = text.rstrip(" \t\r\n\0")
    before, rest = text[: error.pos].rstrip(), body[error.pos :]
    if not before and not rest.startswith('"'):
        return error.pos, "this is not a JSON file"
    ends_early = error.msg.startswith("Unterminated") or re.fullmatch(r"[-.\w\\]{0,6}", rest)
    if ends_early and error.msg != "Extra data":
        return len(body), "the file is cut off before its end"
    if error.msg.startswith("Illegal trailing comma"):
        return error.pos, "there is a comma after the last item"
    if before.endswith(",") and rest.startswith(("}", "]")):
        return len(before), "there is a comma after the last item"
    if rest.startswith(("//", "/*")):
        return error.pos, "JSON does not allow comments"
    causes = (cause for start, cause in _CAUSES.items() if error.msg.startswith(start))
    return error.pos, next(causes, "this is not valid JSON")
