"""Which of a node's choices a player is shown, and which of those can be taken."""

from storyproof.expressions.conditions import holds
from storyproof.kinds.story.schema import Choice, ChoiceNode, Node
from storyproof.kinds.story.state import StoryState


def is_shown(node: ChoiceNode, choice: Choice, state: StoryState) -> bool:
    if not _passes_own_gates(choice, state):
        return False
    return not choice.fallback or not any(
        not other.fallback and _passes_own_gates(other, state) and is_enabled(other, state)
        for other in node.choices
    )


def is_enabled(choice: Choice, state: StoryState) -> bool:
    return choice.requirements is None or holds(choice.requirements, state)


def shown_choices(node: Node, state: StoryState) -> list[Choice]:
    if not isinstance(node, ChoiceNode):
        return []
    return [choice for choice in node.choices if is_shown(node, choice, state)]


def _passes_own_gates(choice: Choice, state: StoryState) -> bool:
    if choice.once and (state.node, choice.id) in state.spent:
        return False
    return choice.show_when is None or holds(choice.show_when, state)
