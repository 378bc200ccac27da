"""The player's starting place and movement commands."""

import re
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from storyproof.base.errors import ContentError
from storyproof.base.wording import quoted
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.adventure.deeds import (
    EXPLORE,
    IN_VIEW,
    OPEN,
    SEEN,
    SEEN_AT,
    TRAVEL,
    VISITED,
    AdventureModule,
    Deed,
    Move,
    Rank,
)
from storyproof.kinds.world.modules.adventure.effects import EffectRunner
from storyproof.kinds.world.modules.adventure.errands import Errands
from storyproof.kinds.world.modules.adventure.gates import Gates
from storyproof.kinds.world.modules.adventure.items import Items
from storyproof.kinds.world.modules.adventure.narrator import Narrator
from storyproof.kinds.world.modules.adventure.navigation import Barriers, navigation_of
from storyproof.kinds.world.modules.adventure.sight import Sight
from storyproof.kinds.world.modules.adventure.talk import Talk
from storyproof.kinds.world.modules.adventure.view import AdventureView
from storyproof.kinds.world.modules.routes import DIRECTIONS, cells_named


class Adventure(AdventureModule):
    name, title = "adventure", "Adventure"
    purpose = "A player who walks about, with items, doors, people to talk to and a narrator."
    needs = ("terrain",)
    reads = ("actor", "item", "door", "use", "topics", "delays", "slots")
    # The narrator comes first, so that a deed is narrated before its consequences.
    helpers = (Narrator, EffectRunner, Errands, Gates, Items, Talk, Sight, AdventureView)
    shorthands: ClassVar = {"move": ("direction",), "go": ("zone",), "approach": ("thing",)}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.verbs = {"start_at": self._start_at}
        self.formulas = {"moves": self._moves}
        self.commands = {
            "move": self._move,
            "go": self._go,
            "approach": self._approach,
            "explore": lambda now, _: self.intend(now, Deed(EXPLORE)),
            "wait": lambda now, _: self.intend(now, Deed("wait")),
        }

    def _start_at(self, draft: Draft, request: Act) -> Iterator[Event]:
        plan, spot, navigation = self.plan, request.args["spot"], navigation_of(draft)
        is_free = navigation.cost(Barriers(navigation.doors)) > 0
        if tile := re.fullmatch(r"([0-9]{1,4}), ?([0-9]{1,4})", spot):
            x, y = int(tile[1]), int(tile[2])
            cells = np.array([plan.cells.at(x, y)] * plan.ground.has(x, y), np.intp)
        elif plan.numbers["zones"].get(spot):
            cells = (plan.zone_at == plan.numbers["zones"][spot]).nonzero()[0]
        else:
            raise ContentError(f"A game starts at a zone's id or at a tile like 12,7, not at {quoted(spot)}.")
        if not len(cells := cells[is_free[cells]]):
            raise ContentError(f"There is nowhere to stand at {quoted(spot)}.")
        across, down = plan.cells.tile(cells)
        from_middle = abs(across * len(cells) - across.sum()) + abs(down * len(cells) - down.sum())
        draft.write("cell")[self.player] = cells[from_middle.argmin()]
        yield request.event("started_at")

    def known_zones(self, now: Now) -> list[int]:
        """Returns the unvisited zones that border the player's known ground, and then the visited zones."""
        navigation, barriers = navigation_of(now), Gates.of(self.plan).barriers(now, self.player)
        unvisited = frozenset((now[VISITED] == 0).nonzero()[0].tolist()) - {0}
        region = navigation.region(
            int(now["cell"][self.player]), Barriers(barriers.doors, barriers.zones | unvisited)
        )
        edge = navigation.beside(region) & (navigation.cost(Barriers(barriers.doors)) > 0)
        ahead = set(np.unique(self.plan.zone_at[edge]).tolist()) & unvisited
        return [*sorted(ahead), *now[VISITED].nonzero()[0].tolist()]

    def _move(self, now: Now, params: Params) -> Act:
        if (direction := params.word("direction")) not in DIRECTIONS:
            raise Refused("invalid_params")
        offset = self.plan.cells.offsets[DIRECTIONS.index(direction)]
        return self.intend(now, Deed(TRAVEL, cell=int(now["cell"][self.player] + offset)))

    def _go(self, now: Now, params: Params) -> Act:
        plan = self.plan
        if params.has("zone"):
            if (zone := plan.numbers["zones"].get(params.word("zone"), 0)) not in self.known_zones(now):
                raise Refused("not_known")
            return self.intend(now, Deed(TRAVEL, zone=zone))
        if not now[SEEN][cell := int(cells_named(plan, params)[0])]:
            raise Refused("not_known")
        return self.intend(now, Deed(TRAVEL, cell=cell))

    def _approach(self, now: Now, params: Params) -> Act:
        things = self.named(now, params, now[SEEN_AT].nonzero()[0].tolist())
        # A thing that may have moved is sought where it was last seen.
        deeds = (
            Deed(TRAVEL, thing)
            if now[IN_VIEW][thing] or self.blueprint(now, thing).is_fixed
            else Deed(TRAVEL, cell=int(now[SEEN_AT][thing]))
            for thing in things
        )
        return self.intend(now, *deeds)

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        ids, here = self.plan.ids["zones"], Gates.of(self.plan).zone_of(now, self.player)
        moves = [*moves, Move(Rank.WAIT, "wait", "wait")]
        for zone in self.known_zones(now):
            if zone != here:
                moves.append(Move(Rank.GO, f"go:{ids[zone]}", "go", (("zone", "zones", ids[zone]),)))
        for slot in ((now[SEEN_AT] > 0) & (now[IN_VIEW] == 0) & (now[OPEN] == 0)).nonzero()[0].tolist():
            blueprint = self.blueprint(now, slot)
            is_of_use = blueprint.actor or blueprint.item or blueprint.use or blueprint.door
            if is_of_use and not self._is_in_a_room(now, int(now[SEEN_AT][slot])):
                moves.append(
                    Move(Rank.GO, f"approach:{self.id_of(now, slot)}", "approach", (self.detail(now, slot),))
                )
        if not now.formula("obstacle", None, self.player, Deed(EXPLORE)):
            moves.append(Move(Rank.GO, "explore", "explore"))
        return moves

    def _is_in_a_room(self, now: Now, cell: int) -> bool:
        """Returns whether walking to a zone is sure to bring the cell into view."""
        navigation, zone_at = navigation_of(now), self.plan.zone_at
        if cell in navigation.doors or not navigation.cost(Barriers())[cell]:
            return bool(zone_at[cell + self.plan.cells.offsets].any())
        floor = Errands.of(self.plan).goal(now, Deed(TRAVEL, zone=int(zone_at[cell])))
        return bool(zone_at[cell]) and not (floor & ~navigation.room(cell)).any()
