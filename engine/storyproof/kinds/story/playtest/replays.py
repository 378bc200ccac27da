"""How a replay of a story differs from its recording, and what it covers."""

from collections.abc import Iterable, Sequence
from typing import Any

from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.compiler.story import place_of
from storyproof.kinds.story.places import describe_place, text_preview
from storyproof.kinds.story.playtest.choices import choices_in, offered_at
from storyproof.kinds.story.schema import NODES, AskStep
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.records import walk
from storyproof.narrative.program import Choose
from storyproof.play.kind import Replays, StepDifference, at_step
from storyproof.play.replay import first_difference
from storyproof.runtime.game import Step
from storyproof.text.messages import REJECTIONS


class StoryReplays(Replays):
    def step_difference(
        self, content: Content, number: int, wanted: Any, found: dict[str, Any]
    ) -> StepDifference | None:
        return at_step(number, _difference(content, wanted, found)) if isinstance(wanted, dict) else None

    def coverage_totals(self, content: Content) -> tuple[int, int]:
        nodes = content[NODES].values()
        return len(nodes), sum(1 for node in nodes for _ in choices_in(node))

    def coverage(self, content: Content, steps: Sequence[Step]) -> tuple[Iterable[str], Iterable[Place]]:
        moves = (move for step in steps for move in step.state.inner.moves if isinstance(move.exit, Choose))
        taken = {place_of(content, move.before.block, move.link.path) for move in moves}
        # A node that only holds shared choices is never entered.
        return {*steps[-1].state.inner.visited, *(place.key for place in taken)}, taken


PART = StoryReplays()


def _difference(content: Content, wanted: dict[str, Any], found: dict[str, Any]) -> str | None:
    here = quoted(node_title(content, found["node"]))
    if found.get("rejected") and found["rejected"] != wanted.get("rejected"):
        noun = "answer" if "asks" in found else "choice"
        return f"at {here}, the {noun} is refused. {REJECTIONS[found['rejected']]}"
    if wanted.get("node") != found["node"]:
        return (
            f"it comes to {here}, and used to come to {quoted(node_title(content, str(wanted.get('node'))))}."
        )
    if wanted.get("asks") != found.get("asks"):
        now, was = (_question(content, found["node"], position.get("asks")) for position in (found, wanted))
        return f"at {here}, the player is asked {now}, and used to be asked {was}."
    places = offered_at(content, found["node"])

    def standing(position: dict[str, Any], choice: object) -> str:
        lists = {"open": position.get("offered"), "locked": position.get("disabled")}
        return next(
            (word for word, ids in lists.items() if isinstance(ids, list) and choice in ids), "not shown"
        )

    changes = [
        f"{describe_place(content, place)} is {standing(found, choice)}, and was {standing(wanted, choice)}"
        for choice, place in places.items()
        if standing(found, choice) != standing(wanted, choice)
    ]
    recorded = (ids for ids in (wanted.get("offered"), wanted.get("disabled")) if isinstance(ids, list))
    gone = (choice for ids in recorded for choice in ids if isinstance(choice, str) and choice not in places)
    changes += [f"{here} no longer has the choice {quoted(choice)}" for choice in gone]
    if changes:
        return f"{listed(changes, 'and', most=3)}."
    other = first_difference(
        {"step": {key: value for key, value in wanted.items() if value is not None}}, {"step": found}
    )
    return other and f"at {here}, {other.removeprefix('step.')}."


def _question(content: Content, node_id: str, step_id: object) -> str:
    if step_id is None:
        return "no question"
    steps = (part for _, part in walk(content[NODES][node_id]) if isinstance(part, AskStep))
    step = next((step for step in steps if step.id == step_id), None)
    return quoted(text_preview(content, step.text_key), 50) if step else "a question that is gone"
