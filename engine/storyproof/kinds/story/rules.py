"""A story, ready to play."""

from typing import Any

from rpds import HashTrieMap

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.base.wording import quoted
from storyproof.kinds.story.achievements import Achievements
from storyproof.kinds.story.gates import is_enabled, is_shown, shown_choices
from storyproof.kinds.story.narration import Narrator
from storyproof.kinds.story.saving import migrated, restored
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES, ChoiceNode
from storyproof.kinds.story.state import StoryState
from storyproof.kinds.story.turn import Turn, bounds
from storyproof.model.content import Content
from storyproof.model.envelope import Migration
from storyproof.model.records import Scalar
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import View


class StoryRules:
    """Plays the records as they are, so making one costs nothing for each node."""

    counts_actions = True

    def __init__(self, content: Content) -> None:
        self._content, story = content, content.one(STORY)
        self._start = story.start_node_id
        self._nodes = content[NODES]
        self._variables = content[VARIABLES]
        self._initial = HashTrieMap({name: variable.initial for name, variable in self._variables.items()})
        self._achievements = Achievements(story.achievements)
        self._narrator = Narrator(content, self._achievements)

    def start(self, dice: Dice, at: str | None = None) -> StoryState | Rejection:
        node_id = self._start if at is None else at
        if node_id not in self._nodes:
            raise ContentError(f"There is no node {quoted(node_id)} to start at.")
        turn = Turn(self._nodes, self._variables, StoryState(node_id, self._initial))
        turn.enter(node_id)
        return turn.state if turn.settle(dice) else rejection("settle_guard_tripped")

    def advance(self, state: StoryState, action: Action, dice: Dice) -> StoryState | Rejection:
        node = self._nodes[state.node]
        if not isinstance(node, ChoiceNode):
            return rejection("session_ended")
        index = next((index for index, choice in enumerate(node.choices) if choice.id == action.id), None)
        if index is None or not is_shown(node, choice := node.choices[index], state):
            return rejection("unknown_action")
        if not is_enabled(choice, state):
            return rejection("requirement_unmet", self._narrator.reason(choice, state))
        turn = Turn(self._nodes, self._variables, state)
        turn.move(index)
        if not turn.settle(dice):
            return rejection("settle_guard_tripped")
        after = turn.state
        if choice.once:
            after.spent = after.spent.insert((state.node, choice.id))
        changed = None if state.unchecked is None else (*state.unchecked, *turn.changed)
        after.unchecked = self._achievements.unlock(after, changed)
        return after

    def with_value(self, state: StoryState, name: str, value: Scalar) -> StoryState:
        if (variable := self._variables.get(name)) is None:
            raise ContentError(f"There is no variable {quoted(name)} to set.")
        if not variable.value_type.accepts(value):
            raise ContentError(variable.value_type.refusal(name, value))
        low, high = bounds(variable)
        if type(value) is int and not low <= value <= high:
            raise ContentError(
                f"{quoted(name)} is never {f'below {low}' if value < low else f'above {high}'}."
            )
        changed = state.copy()
        changed.variables = state.variables.insert(name, value)
        return changed

    def has_ended(self, state: StoryState) -> bool:
        return state.ending is not None

    def view(self, state: StoryState) -> View:
        return self._narrator.view(state)

    def snapshot(self, state: StoryState) -> dict[str, Any]:
        return state.snapshot()

    def restore(self, snapshot: Any) -> StoryState:
        return restored(self._content, snapshot)

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> StoryState:
        return migrated(self._content, snapshot, migration, dice)

    def summary(self, state: StoryState) -> dict[str, Any]:
        return state.snapshot()

    def position(self, state: StoryState) -> dict[str, Any]:
        position: dict[str, Any] = {"node": state.node, "offered": [], "disabled": []}
        for choice in shown_choices(self._nodes[state.node], state):
            position["offered" if is_enabled(choice, state) else "disabled"].append(choice.id)
        return position
