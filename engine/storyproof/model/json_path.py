"""A place as a path into the campaign's file."""

from collections.abc import Mapping

from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import ENVELOPE
from storyproof.model.records import json_name


def json_path(content: Content, place: Place, roots: Mapping[str, str]) -> str:
    """`roots` has the tables that are not members of `campaign.content` under their own names."""
    roots = {ENVELOPE.name: "", STRINGS.name: "strings", **roots}
    text = roots.get(place.table, f"campaign.content.{place.table}") + (place.key and f".{place.key}")
    for depth, step in enumerate(place.path):
        parent = content.at(Place(place.table, place.key, place.path[:depth]))
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += f".{json_name(step) if step in getattr(parent, '__dict__', ()) else step}"
    return text.removeprefix(".")
