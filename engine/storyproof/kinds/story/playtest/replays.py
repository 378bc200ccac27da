"""How a replay of a story differs from its recording, and what it covers."""

from collections.abc import Iterable, Sequence
from typing import Any

from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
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
        return len(nodes), sum(len(node.choices) for node in nodes if isinstance(node, ChoiceNode))

    def coverage(
        self, content: Content, steps: Sequence[Step]
    ) -> tuple[Iterable[str], Iterable[tuple[str, int]]]:
        nodes = content[NODES]
        ways = ((move.before.node, move.way) for step in steps for move in step.state.inner.moves)
        return steps[-1].state.inner.visited.keys(), (
            way for way in ways if isinstance(nodes[way[0]], ChoiceNode)
        )


PART = StoryReplays()


def _difference(content: Content, wanted: dict[str, Any], found: dict[str, Any]) -> str | None:
    here = quoted(node_title(content, found["node"]))
    if found.get("rejected") and found["rejected"] != wanted.get("rejected"):
        return f"at {here}, the choice is refused. {REJECTIONS[found['rejected']]}"
    if wanted.get("node") != found["node"]:
        return (
            f"it comes to {here}, and used to come to {quoted(node_title(content, str(wanted.get('node'))))}."
        )
    choices = [choice.id for choice in getattr(content[NODES][found["node"]], "choices", ())]

    def standing(position: dict[str, Any], choice: object) -> str:
        lists = {"open": position.get("offered"), "locked": position.get("disabled")}
        return next(
            (word for word, ids in lists.items() if isinstance(ids, list) and choice in ids), "not shown"
        )

    changes = [
        f"{describe_place(content, NODES.place(found['node'], 'choices', index))} "
        f"is {standing(found, choice)}, and was {standing(wanted, choice)}"
        for index, choice in enumerate(choices)
        if standing(found, choice) != standing(wanted, choice)
    ]
    if changes:
        return f"{listed(changes, 'and', most=3)}."
    other = first_difference(
        {"step": {key: value for key, value in wanted.items() if value is not None}}, {"step": found}
    )
    return other and f"at {here}, {other.removeprefix('step.')}."
