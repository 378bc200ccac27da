"""What each finding's code means, from `catalogue.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from storyproof.core.findings import Severity


@dataclass(frozen=True)
class Entry:
    code: str
    tier: int
    severity: Severity
    title: str
    explanation: str
    # Parts of a campaign that earn this finding. The tests fill in the rest and check that they do.
    example: str


@cache
def catalogue() -> dict[str, Entry]:
    entries = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    return {code: Entry(code, **fields) for code, fields in entries.items()}
