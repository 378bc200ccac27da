"""The kinds of game, and the only way in which the rest of the engine reaches one.

A kind is a folder under `kinds/`. Each protocol that it implements has a module there, which holds the
implementation as `PART`. A module is imported when it is first needed, so unused kinds cost nothing.
"""

from functools import cache
from importlib import import_module
from typing import Any, cast

from storyproof.model.content import Content
from storyproof.model.envelope import ENVELOPE
from storyproof.runtime.kind import Kind

# Each kind's folder, by the id that a campaign's file gives. Messages call a kind by its folder's name.
KINDS = {
    "story-graph": "story",
    "world-graph": "world",
    "simulation": "simulation",
}


@cache
def load_part(kind_id: str, module: str) -> Any:
    return import_module(f"storyproof.kinds.{KINDS[kind_id]}.{module}").PART


def kind_id_of(content: Content) -> str:
    return content.one(ENVELOPE).campaign.kind_id


def kind_noun(content: Content) -> str:
    return KINDS[kind_id_of(content)]


def kind_by_id(kind_id: str) -> Kind:
    return cast(Kind, load_part(kind_id, "kind"))


def kind_of(content: Content) -> Kind:
    return kind_by_id(kind_id_of(content))
