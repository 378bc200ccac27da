"""A story, ready to play."""

from typing import Any

from rpds import HashTrieMap

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.base.wording import quoted
from storyproof.expressions.tree import Constant, Ref
from storyproof.expressions.value_types import Held
from storyproof.model.content import Content
from storyproof.model.envelope import Migration
from storyproof.narrative.achievements import Achievements
from storyproof.narrative.interpreter import Turn, answer_for, availability, choices_at
from storyproof.narrative.narrator import Narrator
from storyproof.narrative.program import INSIDE, VARIABLE, Choose, Exit, Input, Program, Set
from storyproof.narrative.snapshots import migrated, restored
from storyproof.narrative.state import StoryState
from storyproof.runtime.kind import Action
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import View


class StoryRules:
    counts_actions = True

    def __init__(self, program: Program, content: Content) -> None:
        self.program = program
        self._initial = HashTrieMap(
            {name: variable.clamped(variable.initial) for name, variable in program.stored.items()}
        )
        self._achievements = Achievements(program.achievements)
        self._narrator = Narrator(program, content)

    def start(self, dice: Dice, at: str | None = None) -> StoryState | Rejection:
        key = self.program.start if at is None else at
        if key not in self.program.blocks:
            raise ContentError(f"There is no node {quoted(key)} to start at.")
        turn = Turn(self.program, StoryState(key, self._initial))
        return turn.state if turn.settle(turn.enter(key), dice) else rejection("settle_guard_tripped")

    def advance(self, state: StoryState, action: Action, dice: Dice) -> StoryState | Rejection:
        if action.is_host_set:
            return self._set_by_host(state, action)
        turn = Turn(self.program, state)
        exit = self._enter_by_host(turn, action) if action.is_hosts else self._answer(turn, action, dice.seed)
        if isinstance(exit, Rejection):
            return exit
        if not turn.settle(exit, dice):
            return rejection("settle_guard_tripped")
        changed = None if state.unchecked is None else (*state.unchecked, *turn.changed)
        turn.state.unchecked = self._achievements.unlock(turn.state, changed)
        return turn.state

    def _answer(self, turn: Turn, action: Action, seed: str) -> Exit | Rejection:
        state = turn.state
        exit = self.program.blocks[state.block].exit
        if isinstance(exit, Choose):
            way = next((way for way, choice in enumerate(exit.choices) if choice.id == action.id), None)
            if way is None or (status := availability(exit.choices[way], state)) == "hidden":
                return rejection("unknown_action")
            if status == "locked":
                return rejection(
                    "requirement_unmet", self._narrator.reason(exit, exit.choices[way], state, seed)
                )
            return turn.follow(exit, way)
        if not isinstance(exit, Input):
            return rejection("session_ended")
        if action.id != exit.id:
            return rejection("unknown_action")
        if (value := answer_for(self.program.variables[exit.ref.name], action.params.get("answer"))) is None:
            return rejection("invalid_answer")
        (link,) = exit.links
        return turn.follow(
            exit._replace(links=(link._replace(ops=(Set(exit.ref, Constant(value)), *link.ops)),)), 0
        )

    def _enter_by_host(self, turn: Turn, action: Action) -> Exit | Rejection:
        node = action.params.get("node")
        if not isinstance(node, str) or node not in self.program.entries:
            return rejection("unknown_action", "No conversation starts there.")
        turn.state.calls, turn.state.ending = (), None
        return turn.enter(node)

    def _set_by_host(self, state: StoryState, action: Action) -> StoryState | Rejection:
        """A number beyond the variable's range is clamped, as by an effect."""
        name, value = action.params.get("name"), action.params.get("value")
        variable = self.program.variables.get(name) if isinstance(name, str) else None
        if variable is None or not variable.is_set_by_game:
            return rejection("unknown_action", "The game sets no variable of that name.")
        value = tuple(value) if isinstance(value, list) else value
        if not variable.value_type.accepts(value):
            # The values of a hidden variable are not listed, in case the host shows this to a player.
            return rejection("invalid_answer", f"{quoted(str(name))} cannot have that value.")
        return self.with_value(state, str(name), variable.clamped(value))

    def with_value(self, state: StoryState, name: str, value: Held) -> StoryState:
        if (variable := self.program.stored.get(name)) is None:
            raise ContentError(f"There is no variable {quoted(name)} to set.")
        if not variable.value_type.accepts(value):
            raise ContentError(variable.value_type.refusal(name, value))
        if (limit := variable.clamped(value)) != value and type(value) is int:
            raise ContentError(f"{quoted(name)} is never {'below' if value < limit else 'above'} {limit}.")
        changed = state.copy()
        changed.write(Ref(VARIABLE, name), limit)
        changed.earlier_moves = state.moves or state.earlier_moves
        return changed

    def has_ended(self, state: StoryState) -> bool:
        return state.ending is not None

    def view(self, state: StoryState, seed: str) -> View:
        return self._narrator.view(state, seed)

    def lacks_scene(self, state: StoryState) -> bool:
        return INSIDE in state.block and not (state.moves or state.earlier_moves)

    def snapshot(self, state: StoryState) -> dict[str, Any]:
        return state.snapshot()

    def restore(self, snapshot: Any) -> StoryState:
        return restored(self.program, snapshot)

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> StoryState:
        return migrated(self.program, snapshot, migration, dice)

    def summary(self, state: StoryState) -> dict[str, Any]:
        """Without what changes whenever a line is added or a call is moved."""
        return {name: part for name, part in state.snapshot().items() if name not in ("memory", "calls")}

    def position(self, state: StoryState) -> dict[str, Any]:
        position: dict[str, Any] = {"node": state.node, "offered": [], "disabled": []}
        for choice in choices_at(self.program, state):
            if (status := availability(choice, state)) != "hidden":
                position["offered" if status == "open" else "disabled"].append(choice.id)
        if isinstance(exit := self.program.blocks[state.block].exit, Input):
            position["asks"] = exit.id
        return position
