"""A chain of new scenes. Each has one sure way to the next, so that it can always be played through."""

from collections.abc import Mapping, Sequence
from typing import Any

from storyproof.drafting.parts import Part, Slot
from storyproof.drafting.schemas import Schema, group, several, words
from storyproof.kinds.story.drafting.logic import add_choice, choice_schema, choice_slots
from storyproof.kinds.story.edits.nodes import create_node
from storyproof.kinds.story.edits.positions import clear_below, spot_after
from storyproof.kinds.story.schema import NODES, EndingNode, Variable
from storyproof.model.content import STRINGS
from storyproof.model.patch import WorkingCopy

_MOST_OTHERS = 2
FIELDS = (
    "Each scene has a short “title”; its “text”, two to "
    "four sentences to the player; “onward”, the choice that "
    "leads to what comes next; and up to two “others”, choices that skip ahead to their “goto”."
)


def scene_schema(variables: Mapping[str, Variable], ahead: list[str]) -> Schema:
    """A scene with nowhere to lead is an ending."""
    ways = (
        {
            "onward": choice_schema(variables, None),
            "others": several(choice_schema(variables, ahead), _MOST_OTHERS),
        }
        if ahead
        else {}
    )
    return group(title=words(40), text=words(600, 20), **ways)


def scene_part(
    scene_id: str, answer: Mapping[str, Any], onward: str | None, targets: Mapping[str, str]
) -> Part:
    slots = {
        "title": Slot("Title", answer["title"].strip()),
        "text": Slot("Text", answer["text"].strip(), "prose"),
    }
    if onward:
        slots |= choice_slots(answer["onward"], targets, onward, "0.")
        for number, other in enumerate(answer["others"][:_MOST_OTHERS], 1):
            slots |= choice_slots(other, targets, prefix=f"{number}.")
    return Part(scene_id, "New scene" if onward else "New ending", slots, is_needed=not onward)


def add_scenes(work: WorkingCopy, scenes: Sequence[Part], after: str) -> dict[str, str]:
    """Gives the node that each scene became. For one that is left out, that is where it would have led."""
    became: dict[str, str] = {}
    for part in scenes:
        if part.is_kept:
            # Endings stand one under the other.
            became[part.id] = key = create_node(
                work, " ".join(part["title"].split()) or "New scene", spot_after(work, after)
            )
            work.put(STRINGS, work[NODES][key].text_key, part["text"])
            after = key if "0.label" in part.slots else after
    for part in reversed(scenes):
        if not part.is_kept:
            became[part.id] = became.get(part["0.goto"], part["0.goto"])
    for part in (scene for scene in scenes if scene.is_kept):
        key = became[part.id]
        for prefix in (name.removesuffix("label") for name in part.slots if name.endswith(".label")):
            # A choice is left out by emptying its words.
            if part[f"{prefix}label"] or prefix == "0.":
                add_choice(work, key, part, became.get(part[f"{prefix}goto"], part[f"{prefix}goto"]), prefix)
        if "0.label" not in part.slots:
            work.put(
                NODES,
                key,
                EndingNode(
                    id=key,
                    kind="ending",
                    text_key=work[NODES][key].text_key,
                    ending_id=key,
                    outcome="neutral",
                ),
            )
        clear_below(work, key)
    return became
