"""The only way in which the rest of the studio reaches a kind.

Each kind in the engine's registry has a folder of the same name under `kinds/`, with `starter.STARTER` and
`kind.KIND`. A module is imported when it is first needed.
"""

from importlib import import_module
from typing import Any

from storyproof.registry import KINDS
from storyproof_studio.kind_protocol import Starter, StudioKind


def kind_module(kind_id: str, name: str = "kind") -> str:
    return f"storyproof_studio.kinds.{KINDS[kind_id]}.{name}"


def starters() -> dict[str, Starter]:
    return {kind_id: import_module(kind_module(kind_id, "starter")).STARTER for kind_id in KINDS}


def studio_kind(kind_id: str) -> StudioKind[Any, Any]:
    """Imports the kind's editors, which is slow the first time."""
    kind: StudioKind[Any, Any] = import_module(kind_module(kind_id)).KIND
    return kind
