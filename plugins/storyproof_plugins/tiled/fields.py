"""The fields of a Tiled file, in the shape of its JSON. Each field is validated when it is read."""

import contextlib
import copy
import re
from typing import Any

from storyproof.base.json_text import describe_json
from storyproof.formats import FileError

_LARGEST = 2**32
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class XmlFields(dict[str, Any]):
    """The fields of an XML element, with its line number. Numbers are still strings."""

    line: int | None = None


class FieldGroup:
    def __init__(self, raw: dict[str, Any], file: str, path: str = "") -> None:
        self.raw, self.file, self._path = raw, file, path

    def __contains__(self, name: str) -> bool:
        return self.raw.get(name) is not None

    def over(self, defaults: dict[str, Any]) -> "FieldGroup":
        raw = copy.copy(self.raw)
        raw.update(defaults | self.raw)
        return FieldGroup(raw, self.file, self._path)

    def error(self, cause: str) -> FileError:
        place = f"line {self.raw.line}" if isinstance(self.raw, XmlFields) else self._path.rstrip(".")
        return FileError(f"{self.file}{place and ', '}{place}: {cause}.")

    def _wrong(self, name: str, wanted: str) -> FileError:
        if name not in self:
            return self.error(f"{name} is missing")
        return self.error(f"{name} should be {wanted}, not {describe_json(self.raw[name])}")

    def text(self, name: str, default: str = "") -> str:
        value = self.raw.get(name)
        if isinstance(value, dict | list):
            raise self._wrong(name, "text")
        return default if value is None else plain(str(value))

    def number(self, name: str, default: float | None = 0) -> float:
        value = self.raw[name] if name in self else default
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if value is not None and not isinstance(value, bool) and abs(number := float(value)) < _LARGEST:
                return number
        raise self._wrong(name, "a number of at most 32 bits")

    def integer(self, name: str, default: int | None = 0, least: int = 0, most: int = _LARGEST) -> int:
        number = float(self.number(name, default))
        if not number.is_integer() or not least <= number <= most:
            raise self._wrong(name, f"a whole number from {least:,}{f' to {most:,}' * (most < _LARGEST)}")
        return int(number)

    def flag(self, name: str, default: bool = False) -> bool:
        return is_true(self.raw[name]) if name in self else default

    def node(self, name: str) -> "FieldGroup":
        value = self.raw[name] if name in self else {}
        if not isinstance(value, dict):
            raise self._wrong(name, "a group of fields")
        return FieldGroup(value, self.file, f"{self._path}{name}.")

    def nodes(self, name: str) -> list["FieldGroup"]:
        values = self.raw[name] if name in self else []
        if not isinstance(values, list) or not all(isinstance(item, dict) for item in values):
            raise self._wrong(name, "a list of groups of fields")
        return [FieldGroup(item, self.file, f"{self._path}{name}[{at}].") for at, item in enumerate(values)]

    @property
    def type_name(self) -> str:
        """Tiled 1.9 called it the class, and the versions before and after it the type."""
        return self.text("class") or self.text("type")

    @property
    def properties(self) -> dict[str, Any]:
        # Before Tiled 1.2, properties were a plain JSON object.
        if isinstance(old := self.raw.get("properties"), dict):
            return {plain(name): value for name, value in old.items()}
        return {group.text("name"): group.raw.get("value") for group in self.nodes("properties")}


def plain(text: str) -> str:
    return _NOT_TEXT.sub(" ", text)


def is_true(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "1", "yes")
