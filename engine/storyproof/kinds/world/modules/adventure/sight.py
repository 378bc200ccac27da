"""Tracks what the player sees and has seen, and provides the command `look`."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import ALIVE, Event
from storyproof.kinds.world.modules.adventure.deeds import (
    HOLDER,
    IN_VIEW,
    NONE,
    SEEN,
    SEEN_AT,
    AdventureModule,
    Deed,
    Move,
    Rank,
)
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.navigation import cells_of, navigation_of
from storyproof.kinds.world.paths import Ints
from storyproof.model.content import STRINGS

_FOUND = "sight.found"


class Sight(AdventureModule):
    name = "sight"
    readings: ClassVar = {"sees": Reading("How many of them the player can see", "blueprints")}
    shorthands: ClassVar = {"look": ("thing",)}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._starts_hidden = plan.per_blueprint(
            lambda blueprint: blueprint.item and blueprint.item.hidden, bool
        )
        self._is_large = plan.per_blueprint(lambda blueprint: blueprint.footprint is not None, bool)
        self._last: tuple[object, Ints] | None = None
        self.columns = {IN_VIEW: np.int8, SEEN_AT: np.int32, _FOUND: np.int8}
        self.state = {SEEN: np.zeros(plan.cells.count, np.int8)}
        self.verbs = {"look": self._look, "see": self._see}
        self.listeners = {"summoned": lambda now, _: self._review(now)}
        self.formulas = {"reach": self._reach, "moves": self._moves}
        self.reviews = (self._review,)
        self.commands = {"look": self._command}

    def read(self, now: Now, field: str, key: str) -> int:
        return int(now[IN_VIEW][self.entities_of(now, key)].sum())

    def field(self, now: Now) -> Ints:
        """Returns the player's field of view, as a mask of cells."""
        navigation, cell = navigation_of(now), int(now["cell"][self.player])
        shut = frozenset(Gates.of(self.plan).shut(now))
        if not self._last or self._last[0] != (navigation, cell, shut):
            near = navigation.mask(list(navigation.seen_from(cell, self.rules.sight, shut)))
            self._last = (navigation, cell, shut), navigation.room(cell) | near
        return self._last[1]

    def _within(self, now: Now, field: Ints) -> Ints:
        """Returns a mask of the entities that lie in the field of view."""
        is_there: Ints = field[now["cell"]] & (now["life"] == ALIVE) & (now[HOLDER] == 0)
        for slot in now.living(self._is_large).tolist():
            is_there[slot] = field[cells_of(now, slot)].any()
        is_there[self.player] = False
        return is_there

    def is_hidden(self, now: Now) -> Ints:
        is_hidden: Ints = self._starts_hidden[now["blueprint"]] & (now[_FOUND] == 0) & (now[HOLDER] == 0)
        return is_hidden

    def _review(self, now: Now) -> Iterator[Act]:
        yield act("see")

    def _see(self, draft: Draft, request: Act) -> Iterator[Event]:
        field = self.field(draft)
        is_seen = self._within(draft, field) & ~self.is_hidden(draft)
        came = (is_seen & (draft[IN_VIEW] == 0)).nonzero()[0]
        new = (is_seen & (draft[SEEN_AT] == 0) & (draft[_FOUND] == 0)).nonzero()[0]
        # The player forgets an entity's last position on seeing that it is no longer there.
        seen_at = np.where(is_seen, draft["cell"], draft[SEEN_AT] * ~field[draft[SEEN_AT]])
        # An item that has been carried stays found when it is dropped.
        found = draft[_FOUND] | is_seen | (draft[HOLDER] > 0) & self._starts_hidden[draft["blueprint"]]
        changes = {IN_VIEW: is_seen, SEEN_AT: seen_at, _FOUND: found, SEEN: draft[SEEN] | field}
        for name, values in changes.items():
            if (draft[name] != values).any():
                draft.write(name)[:] = values
        if len(came):
            yield Event("sighted", came, {"new": tuple(new.tolist())})

    def _command(self, now: Now, params: Params) -> Act:
        if not (params.has("thing") or params.has("entity")):
            return self.intend(now, Deed("look"))
        things = self.named(now, params, [*self.held(now, self.player), *self.in_view(now)])
        return self.intend(now, Deed("look", things[0]))

    def _reach(self, now: Now, reach: int | None, deed: Deed) -> int | None:
        return None if deed.verb == "look" else reach

    def _look(self, draft: Draft, request: Act) -> Iterator[Event]:
        yield request.event("looked")
        if request.args["deed"].target == NONE and request.who[0] == self.player:
            found = (self._within(draft, self.field(draft)) & self.is_hidden(draft)).nonzero()[0]
            if len(found):
                draft.write(_FOUND)[found] = 1
                yield Event("found", found, {})

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        things = (*self.in_view(now), *self.held(now, self.player))
        return [
            *moves,
            Move(Rank.LOOK, "look", "look"),
            *(
                Move(
                    Rank.LOOK if now[IN_VIEW][thing] else Rank.BELONGINGS,
                    f"look:{self.id_of(now, thing)}",
                    "look_at",
                    (self.detail(now, thing),),
                )
                for thing in things
                if self.plan.content[STRINGS].get(self.blueprint(now, thing).description_key or "")
            ),
        ]
