"""A story, ready to play."""

from typing import Any

from rpds import HashTrieMap

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.base.wording import quoted
from storyproof.expressions.tree import Ref
from storyproof.model.content import Content
from storyproof.model.envelope import Migration
from storyproof.model.records import Scalar
from storyproof.narrative.achievements import Achievements
from storyproof.narrative.interpreter import Turn, availability, choices_at
from storyproof.narrative.narrator import Narrator
from storyproof.narrative.program import VARIABLE, Choose, Program
from storyproof.narrative.snapshots import migrated, restored
from storyproof.narrative.state import StoryState
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import View


class StoryRules:
    counts_actions = True

    def __init__(self, program: Program, content: Content) -> None:
        self.program = program
        self._initial = HashTrieMap({name: variable.initial for name, variable in program.variables.items()})
        self._achievements = Achievements(program.achievements)
        self._narrator = Narrator(program, content)

    def start(self, dice: Dice, at: str | None = None) -> StoryState | Rejection:
        key = self.program.start if at is None else at
        if key not in self.program.blocks:
            raise ContentError(f"There is no node {quoted(key)} to start at.")
        turn = Turn(self.program, StoryState(key, self._initial))
        return turn.state if turn.settle(turn.enter(key), dice) else rejection("settle_guard_tripped")

    def advance(self, state: StoryState, action: Action, dice: Dice) -> StoryState | Rejection:
        exit = self.program.blocks[state.node].exit
        if not isinstance(exit, Choose):
            return rejection("session_ended")
        way = next((way for way, choice in enumerate(exit.choices) if choice.id == action.id), None)
        if way is None or (status := availability(exit.choices[way], state)) == "hidden":
            return rejection("unknown_action")
        if status == "locked":
            return rejection("requirement_unmet", self._narrator.reason(exit.choices[way], state))
        turn = Turn(self.program, state)
        if not turn.settle(turn.follow(exit, way), dice):
            return rejection("settle_guard_tripped")
        changed = None if state.unchecked is None else (*state.unchecked, *turn.changed)
        turn.state.unchecked = self._achievements.unlock(turn.state, changed)
        return turn.state

    def with_value(self, state: StoryState, name: str, value: Scalar) -> StoryState:
        if (variable := self.program.variables.get(name)) is None:
            raise ContentError(f"There is no variable {quoted(name)} to set.")
        if not variable.value_type.accepts(value):
            raise ContentError(variable.value_type.refusal(name, value))
        if (limit := variable.clamped(value)) != value:
            raise ContentError(
                f"{quoted(name)} is never {'below' if int(value) < int(limit) else 'above'} {limit}."
            )
        changed = state.copy()
        changed.write(Ref(VARIABLE, name), value)
        return changed

    def has_ended(self, state: StoryState) -> bool:
        return state.ending is not None

    def view(self, state: StoryState) -> View:
        return self._narrator.view(state)

    def snapshot(self, state: StoryState) -> dict[str, Any]:
        return state.snapshot()

    def restore(self, snapshot: Any) -> StoryState:
        return restored(self.program, snapshot)

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> StoryState:
        return migrated(self.program, snapshot, migration, dice)

    def summary(self, state: StoryState) -> dict[str, Any]:
        return state.snapshot()

    def position(self, state: StoryState) -> dict[str, Any]:
        position: dict[str, Any] = {"node": state.node, "offered": [], "disabled": []}
        for choice in choices_at(self.program, state):
            if (status := availability(choice, state)) != "hidden":
                position["offered" if status == "open" else "disabled"].append(choice.id)
        return position
