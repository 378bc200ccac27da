"""The art in `editor.json`, and its images in a folder."""

import contextlib
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from storyproof.base.errors import FileError
from storyproof.base.limits import LONGEST_SIDE
from storyproof.editing.kind import editing_of
from storyproof.model.art import (
    ART,
    ART_ROWS,
    FIGURES,
    IMAGE_NAME,
    IMAGES,
    MOST_ART_BYTES,
    MOST_LAYERS,
    Art,
    Figure,
)
from storyproof.model.content import Content
from storyproof.model.record_json import write_record
from storyproof.model.records import R
from storyproof.model.table_json import Tables, write_table
from storyproof.project.files import files_in, read_bytes, stamp

_TILE = "(?:[0-9]{1,9}|[0-3][0-9]{9}|4[01][0-9]{8}|42[0-8][0-9]{7})"
_ROW = re.compile(rf" *+(?:(?:\.|{_TILE}(?:\+{_TILE}){{0,{MOST_LAYERS}}})(?:\*[0-9]{{1,6}})?(?: ++|\Z))*+")


def read_art(raw: Any, where: str) -> Tables:
    """`where` names the field, for errors."""
    if raw is None:
        return {}
    if not isinstance(raw, dict):
        raise FileError(f"{where} should be a group of fields, each named once.")
    rest = dict(raw)
    rows, figures = rest.pop("rows", []), rest.pop("figures", {})
    if not isinstance(rows, list) or len(rows) > LONGEST_SIDE:
        raise FileError(f"{where}.rows should be a list of at most {LONGEST_SIDE} rows.")
    for y, row in enumerate(rows):
        if not isinstance(row, str) or not _ROW.fullmatch(row):
            raise FileError(f'{where}.rows[{y}] should be text like "7+0+12*3 .*2".')
    if not isinstance(figures, dict):
        raise FileError(f"{where}.figures should be a group of entries, each named once.")
    art = _record(Art, rest, where)
    if any(one.first + one.count > other.first for one, other in pairwise(art.sheets)):
        raise FileError(f"{where}.sheets should be in the order of their tiles' numbers, and share none.")
    return {
        ART.name: {"": art},
        ART_ROWS.name: {str(y): row for y, row in enumerate(rows) if re.search(r"(?<![*0-9])[0-9]", row)},
        FIGURES.name: {
            key: _record(Figure, figure, f"{where}.figures.{key}") for key, figure in figures.items()
        },
    }


def _record(cls: type[R], raw: Any, where: str) -> R:
    try:
        return cls.model_validate(raw, by_name=False)
    except ValidationError as error:
        first = error.errors()[0]
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        raise FileError(f"{where}{path} is wrong: {first['msg'][:1].lower()}{first['msg'][1:]}.") from None


def write_art(content: Content) -> dict[str, Any]:
    rows, figures = content[ART_ROWS], write_table(content, FIGURES, write_record)
    owners = editing_of(content).figure_owners(content)
    return {
        **write_record(content.one(ART)),
        "rows": [rows.get(str(y), "") for y in range(max(map(int, rows), default=-1) + 1)],
        "figures": {key: figure for key, figure in figures.items() if key in owners},
    }


def is_image_name(name: str) -> bool:
    return bool(re.fullmatch(IMAGE_NAME, name))


def image_files(folder: Path) -> list[Path]:
    """Not by way of a link, which could lead anywhere: Save As would copy what it found there."""
    files = [] if folder.is_symlink() else files_in(folder, ".png")
    return [path for path in files if not path.is_symlink()]


def missing_images(content: Content) -> list[str]:
    return sorted(_named(content) - content[IMAGES].keys())


def _named(content: Content) -> set[str]:
    return {sheet.image for art in content[ART].values() for sheet in art.sheets}


def read_images(files: Iterable[Path], content: Content) -> dict[str, bytes]:
    """Those that the art names. The plain look stands in for any that cannot be read."""
    named, images, room = _named(content), {}, MOST_ART_BYTES
    for file in files:
        with contextlib.suppress(FileError):
            if file.name in named and (found := stamp(file)) and found[0] <= room:
                images[file.name] = read_bytes(file)
                room -= found[0]
    return images
