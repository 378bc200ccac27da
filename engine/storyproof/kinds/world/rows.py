"""A layer of the map as rows of text, `sand*12 sea*3`, which git can merge and a patch can hold."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.int16]
# No zone, or no terrain.
NOTHING = "."
_LONGEST_ROW = 10_000
_RUN = re.compile(r"([^\s*]+)(?:\*([0-9]{1,6}))?")


@lru_cache(maxsize=4096)
def runs_of(row: str) -> tuple[tuple[str, int], ...] | None:
    """Gives None if the row cannot be read."""
    found = [_RUN.fullmatch(word) for word in row.split()]
    return tuple((match[1], int(match[2] or 1)) for match in found if match) if all(found) else None


def decode(rows: Mapping[str, str], names: Sequence[str], width: int, height: int) -> Grid:
    """Each tile's index in `names`, which starts with `NOTHING`. That also stands for what cannot be read."""
    known = tuple(names[: np.iinfo(np.int16).max])
    return np.array([_line(rows.get(str(y), ""), known, width) for y in range(height)], np.int16)


@lru_cache(maxsize=4096)
def _line(row: str, names: tuple[str, ...], width: int) -> Grid:
    """This is cached, because a brush stroke leaves most rows unchanged."""
    x, line, index = 0, np.zeros(width, np.int16), {name: number for number, name in enumerate(names)}
    for name, count in runs_of(row) or ():
        line[x : x + count] = index.get(name, 0)
        x += count
    return line


def encode(line: NDArray[np.signedinteger[Any]], names: Sequence[str]) -> str:
    edges = np.concatenate([[0], np.flatnonzero(line[1:] != line[:-1]) + 1, [len(line)]])
    runs = zip(line[edges[:-1]].tolist(), np.diff(edges).tolist(), strict=True)
    return " ".join([f"{names[number]}*{count}" if count > 1 else names[number] for number, count in runs])


def tiles_of(row: str) -> list[str]:
    """Empty if it cannot be read, or is far longer than any map is wide."""
    runs = runs_of(row) or ()
    is_sane = sum(count for _, count in runs) <= _LONGEST_ROW
    return [name for name, count in runs for _ in range(count)] if is_sane else []


def row_of(tiles: Iterable[str]) -> str:
    runs = ((name, len(list(run))) for name, run in itertools.groupby(tiles))
    return " ".join(f"{name}*{count}" if count > 1 else name for name, count in runs)


def names_in(rows: Mapping[str, str]) -> set[str]:
    return {name for row in rows.values() for name, _ in runs_of(row) or ()} - {NOTHING}
