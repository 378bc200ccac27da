"""The kinds of game that the studio can edit. A kind's modules are imported when they are first needed."""

from importlib import import_module
from typing import Any

from storyproof_studio.kind_protocol import Starter, StudioKind

# Each kind's package, by the kind's id. It has `starter.STARTER` and `kind.KIND`.
_PACKAGES = {
    "story-graph": "storyproof_studio.kinds.story",
    "world-graph": "storyproof_studio.kinds.world",
    "simulation": "storyproof_studio.kinds.simulation",
}
KIND_IDS = tuple(_PACKAGES)
KIND_MODULES = {kind_id: f"{package}.kind" for kind_id, package in _PACKAGES.items()}


def starters() -> dict[str, Starter]:
    return {kind_id: import_module(f"{package}.starter").STARTER for kind_id, package in _PACKAGES.items()}


def studio_kind(kind_id: str) -> StudioKind[Any, Any]:
    """Imports the kind's editors, which is slow the first time."""
    kind: StudioKind[Any, Any] = import_module(KIND_MODULES[kind_id]).KIND
    return kind
