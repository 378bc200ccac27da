"""What each finding's code means, from `catalogue.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from storyproof.model.findings import Severity

_FILES = (
    "validation/catalogue.toml",
    "packs/catalogue.toml",
    "kinds/world/checks/catalogue.toml",
    "kinds/world/checks/adventure_catalogue.toml",
    "kinds/world/checks/farming_catalogue.toml",
    "kinds/simulation/checks/catalogue.toml",
)


@dataclass(frozen=True)
class CatalogueEntry:
    code: str
    tier: int
    severity: Severity
    title: str
    explanation: str
    # Parts of a campaign that earn this finding. The tests fill in the rest and check that they do.
    example: str


@cache
def catalogue() -> dict[str, CatalogueEntry]:
    texts = (files("storyproof").joinpath(name).read_text("utf-8") for name in _FILES)
    return {
        code: CatalogueEntry(code, **fields) for text in texts for code, fields in tomllib.loads(text).items()
    }
