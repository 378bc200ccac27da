"""What each finding's code means, from `catalogue.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from storyproof.core.findings import Severity

_FILES = (
    "catalogue.toml",
    "packs/catalogue.toml",
    "world/catalogue.toml",
    "world/adventure_catalogue.toml",
    "world/farming_catalogue.toml",
    "simulation/catalogue.toml",
)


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
    texts = (files(__package__).joinpath(name).read_text("utf-8") for name in _FILES)
    return {code: Entry(code, **fields) for text in texts for code, fields in tomllib.loads(text).items()}
