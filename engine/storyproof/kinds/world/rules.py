"""A world, ready to play."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.expressions.value_types import Held
from storyproof.kinds.world import offers
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.module import Module, make_plan
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.snapshots import load_state, save_state
from storyproof.kinds.world.kernel.state import WorldState
from storyproof.kinds.world.kernel.tick import begin, next_tick
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.modules import modules_named
from storyproof.kinds.world.modules.goals import UNLOCKED
from storyproof.kinds.world.notices import notice_text, refusal_text, time_text
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.save_outline import outline_of
from storyproof.kinds.world.schema import ACHIEVEMENTS, GLOBALS, RESOURCES, WORLD
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import Migration
from storyproof.runtime.action_forms import Form
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import TRAIL_DIGITS
from storyproof.runtime.rejections import Rejection, rejection
from storyproof.runtime.view import Award, Ending, Paragraph, Scene, Stat, View
from storyproof.text.messages import message

ADVANCE = offers.ADVANCE
MOST_TICKS = 1_000_000
_NEWS = 5


class WorldRules:
    """A command is carried out in the second phase of a tick. More follow while the formula "busy" holds."""

    counts_actions = False

    def __init__(self, content: Content, *more: type[Module]) -> None:
        self.plan = make_plan(content, [*modules_named(content.one(WORLD).modules), *more])

    def start(self, dice: Dice, at: str | None = None) -> WorldState:
        if at is not None and "start_at" not in self.plan.verbs:
            raise ContentError("A world has no nodes to start at.")
        return begin(self.plan, dice.seed_of_its_own(), at)

    def is_busy(self, state: WorldState) -> bool:
        """Whether the last command is still being carried out."""
        return not state.outcome and bool(Now.of(self.plan, state).formula("busy", False))

    def with_value(self, state: WorldState, name: str, value: Held) -> WorldState:
        raise ContentError("A world has no variables to set by hand.")

    def ticks(self, state: WorldState, action: Action) -> Iterator[WorldState]:
        """Each state that the action goes through. Raises `Refused` before the first, if at all."""
        action = offers.in_ticks(self.plan, action)
        if action.id != ADVANCE:
            yield (state := next_tick(self.plan, state, action))
            while self.is_busy(state):
                yield (state := next_tick(self.plan, state))
            return
        for _ in range(Params(Now.of(self.plan, state), action.params).number("ticks", 1, MOST_TICKS, 1)):
            if state.outcome:
                return
            yield (state := next_tick(self.plan, state))

    def advance(self, state: WorldState, action: Action, dice: Dice) -> WorldState | Rejection:
        trail = []
        try:
            for state in self.ticks(state, action):  # noqa: B020
                trail.append(state.hash[:TRAIL_DIGITS])
        except Refused as refused:
            return rejection(refused.args[0], refusal_text(self.plan.content, refused))
        return replace(state, trail="".join(trail))

    def has_ended(self, state: WorldState) -> bool:
        return state.outcome is not None

    def figures(self, state: WorldState) -> dict[str, int]:
        """Every reading that needs no id."""
        now = Now.of(self.plan, state)
        return {
            field: int(now.read(field)) for field, reading in self.plan.readings.items() if not reading.table
        }

    def view(self, state: WorldState, seed: str) -> View:
        content, economy, figures = self.plan.content, self.plan.world.economy, self.figures(state)
        labels = {"money": name_of(content, RESOURCES.name, economy.currency) if economy else ""}
        labels |= {name: message(content[STRINGS], name, MESSAGES) for name in ("guests", "satisfaction")}
        stats = [(name, label, figures[name]) for name, label in labels.items() if name in figures]
        stats += [
            (key, name_of(content, GLOBALS.name, key), int(value))
            for key, value in zip(self.plan.ids["globals"], state.arrays["globals:values"], strict=True)
            if content[GLOBALS][key].visible
        ]
        news = (notice_text(content, notice) for notice in state.log[-_NEWS:])
        view = View(
            passed=(),
            scene=Scene(tuple(map(Paragraph, (time_text(content, state.tick), *news)))),
            choices=() if state.outcome else offers.waits(self.plan),
            stats=tuple(Stat(name, label, value, str(value)) for name, label, value in stats),
            achievements=tuple(self._awards(state)),
            ending=Ending(state.outcome.id, state.outcome.result) if state.outcome else None,
        )
        shown: View = Now.of(self.plan, state).formula("view", view, state)
        return shown

    def forms(self, state: WorldState) -> tuple[Form, ...]:
        return tuple(offers.forms_of(self.plan, state))

    def _awards(self, state: WorldState) -> Iterator[Award]:
        content, ticks = self.plan.content, state.arrays.get(UNLOCKED, ())
        for tick, key in sorted(zip(ticks, self.plan.ids["achievements"], strict=False)):
            if tick:
                description = content[STRINGS].get(content[ACHIEVEMENTS][key].description_key or "", "")
                yield Award(key, name_of(content, ACHIEVEMENTS.name, key), description)

    def snapshot(self, state: WorldState) -> dict[str, Any]:
        return save_state(state) | {"outline": self._outline}

    def restore(self, snapshot: Any) -> WorldState:
        return load_state(self.plan, snapshot)

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> WorldState:
        if isinstance(snapshot, dict) and snapshot.get("outline") != self._outline:
            raise ContentError("More than the world's numbers have changed, such as its map or its records.")
        return self.restore(snapshot)

    @cached_property
    def _outline(self) -> str:
        return outline_of(self.plan.content)

    def summary(self, state: WorldState) -> dict[str, Any]:
        return {"hash": state.hash, "outcome": state.outcome and state.outcome.id, **self.figures(state)}

    def position(self, state: WorldState) -> dict[str, Any]:
        return {"tick": state.tick, "hash": state.hash, "trail": state.trail}
