"""What each finding's code means, from the shared catalogues and those of each kind."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from storyproof.model.findings import Severity
from storyproof.registry import KINDS, kind_by_id

_SHARED_FILES = ("validation/catalogue.toml", "packs/catalogue.toml")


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
    own = (
        f"kinds/{folder}/{name}"
        for kind_id, folder in KINDS.items()
        for name in kind_by_id(kind_id).catalogues
    )
    texts = (files("storyproof").joinpath(name).read_text("utf-8") for name in (*_SHARED_FILES, *own))
    return {
        code: CatalogueEntry(code, **fields) for text in texts for code, fields in tomllib.loads(text).items()
    }
