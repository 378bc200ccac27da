"""All that might come about in an adventure, found by going on until nothing more can.

It is hopeful: nothing is used up, every fight is won, and what it does not follow may be anything. So what it
does not find cannot happen. The content must pass Tier 1.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy

import numpy as np

from storyproof.expressions.bounds import ANY_NUMBER, Bounds, can_be
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Not, Relation
from storyproof.expressions.evaluation import compare
from storyproof.kinds.world.adventure.schema import ABILITIES, DELAYS, FACTIONS, QUESTS, TOPICS, Effects
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.paths import FAR, Cells, Ints, spread
from storyproof.kinds.world.schema import BLUEPRINTS, GLOBALS, INCIDENTS, PLACEMENTS, ZONES, Blueprint
from storyproof.kinds.world.survey import Survey
from storyproof.model.content import Content

# The readings that are false, or 0, until their fact is found.
_FLAGS = {
    "wears": "has",
    "at": "visited",
    **{scope: scope for scope in ("visited", "met", "knows", "status", "completed")},
}
_COUNTS = ("has", "said", "used", "opened", "defeated")


class Attainable:
    """A fact is written like the reading that it lets change, such as `has.key`."""

    def __init__(self, content: Content, ground: Ground) -> None:
        self.content, self.ground = content, ground
        self._cells, survey = Cells(ground.width, ground.height), Survey(content, ground)
        self.placed, self._shapes = survey.blueprints, survey.shapes
        self._walkable, self.zone_at = self._cells.of_grid(survey.cost) > 0, self._cells.of_grid(ground.zone)
        self._player = next(
            key for key, blueprint in self.placed.items() if blueprint.actor and blueprint.actor.player
        )
        self.facts = {
            f"var.{key}" for incident in content[INCIDENTS].values() for key in incident.globals or ()
        }
        self.stages = dict.fromkeys(content[QUESTS], 0)
        # The doors that stay shut, by object, and the zones that stay barred.
        self.shut = {key for key, blueprint in self.placed.items() if blueprint.door}
        self.barred = {key for key, zone in content[ZONES].items() if zone.entry and zone.entry.when}
        self.barred -= {ground.zones[self.zone_at[self._cell(self._player)]]}
        # Where the player can walk, and where others can, whom no zone keeps out.
        self.region = self._roamed = np.arange(self._cells.count) == self._cell(self._player)
        self._bars: tuple[int, int] | None = None
        aimed = [ability.range for ability in content[ABILITIES].values()]
        blasts = [delay.radius or 0 for delay in content[DELAYS].values()]
        self._range = max([1, *aimed]) + sum(blasts)
        minds = [blueprint.mind for blueprint in content[BLUEPRINTS].values() if blueprint.mind]
        goals = [goal for mind in minds for goal in mind.goals or ()]
        self._fetched = {goal.thing for goal in goals if goal.wants == "fetch"}
        self._has_brawls = any(goal.wants == "hunt" for goal in goals) or any(
            faction.enemies for faction in content[FACTIONS].values()
        )

    def supposing(
        self, facts: Iterable[str] = (), doors: Collection[str] = (), zones: Iterable[str] = ()
    ) -> "Attainable":
        """Gives a copy of the analysis, run to its end under these assumptions."""
        more = copy(self)
        more.facts, more.stages = {*self.facts, *facts}, dict(self.stages)
        more.shut, more.barred = self.shut - set(doors), self.barred - set(zones)
        more.facts.update(f"opened.{self.content[PLACEMENTS][key].blueprint}" for key in doors)
        known = None
        while known != (
            known := (len(more.facts), sum(more.stages.values()), len(more.shut), len(more.barred))
        ):
            more._walk()
            more._go_on()
        return more

    def may(self, condition: Condition | None, wanted: bool = True) -> bool:
        """Whether the condition might come out as `wanted`."""
        match condition:
            case AllOf(all=parts) | AnyOf(any=parts):
                every = all if isinstance(condition, AllOf) == wanted else any
                return every(self.may(part, wanted) for part in parts)
            case Not(not_=inner):
                return self.may(inner, not wanted)
            case Comparison() if (values := self._values(condition.field)) is not None:
                return any(compare(value, condition.operator, condition.value) == wanted for value in values)
            case Relation():
                return can_be(condition, wanted, self._bounds)
        return wanted or condition is not None

    def _bounds(self, field: str) -> Bounds:
        values = self._values(field)
        return (int(values[0]), int(values[-1])) if values else ANY_NUMBER

    def _values(self, field: str) -> Sequence[int | bool] | None:
        """Gives them from the least, or gives None if any value is possible."""
        name, _, key = field.partition(".")
        if name == "stage":
            return range(self.stages[key] + 1)
        if f"{_FLAGS.get(name, name)}.{key}" in self.facts:
            return None
        if name == "standing":
            return range(-100, self.content[FACTIONS][key].standing + 1)
        if name == "var":
            return [self.content[GLOBALS][key].initial]
        return [False] if name in _FLAGS else [0] if name in _COUNTS else None

    def may_open(self, key: str) -> bool:
        door, blueprint = self.placed[key].door, self.content[PLACEMENTS][key].blueprint
        assert door
        has_key = not door.key or f"has.{door.key}" in self.facts
        return f"swung.{blueprint}" in self.facts or (has_key and self.may(door.when))

    def may_enter(self, zone: str) -> bool:
        entry = self.content[ZONES][zone].entry
        return not entry or self.may(entry.when)

    def _cell(self, key: str) -> int:
        return int(self._cells.at(*self._shapes[key][:2]))

    def is_in(self, key: str, mask: Ints) -> bool:
        return bool(self._cells.as_grid(mask)[self._shapes[key].area].any())

    def around(self, mask: Ints, steps: int = 1) -> Ints:
        for _ in range(min(steps, self.ground.width + self.ground.height)):
            mask = np.logical_or.reduce([np.roll(mask, offset) for offset in self._cells.offsets[:5]])
        return mask

    def _walk(self) -> None:
        if self._bars == (bars := (len(self.shut), len(self.barred))):
            return
        self._bars, free = bars, self._walkable.copy()
        free[[self._cell(door) for door in self.shut]] = False
        is_barred = np.array([zone in self.barred for zone in self.ground.zones])[self.zone_at]
        self.region = self._flooded(self.region, free & ~is_barred)
        self._roamed = self._flooded(self._roamed, free) if self.barred else self.region
        self.near, self._in_range = self.around(self.region), self.around(self.region, self._range)
        self.facts |= {f"visited.{self.ground.zones[zone]}" for zone in np.unique(self.zone_at[self.region])}

    def _flooded(self, mask: Ints, free: Ints) -> Ints:
        new = free & ~mask
        edge = (self.around(mask) & new).nonzero()[0]
        flooded: Ints = mask | (spread(self._cells, new.astype(np.int8), [edge]).distance[0] < FAR)
        return flooded

    def can_get_at(self, key: str) -> bool:
        blueprint, name = self.placed[key], self.content[PLACEMENTS][key].blueprint
        if (blueprint.mind or name in self._fetched) and self.is_in(key, self._roamed):
            return True
        return self.is_in(key, self.region if blueprint.item else self.near)

    def _go_on(self) -> None:
        content, facts = self.content, self.facts
        for key, blueprint in self.placed.items():
            name = content[PLACEMENTS][key].blueprint
            if is_near := self.can_get_at(key):
                facts.add(f"{'has' if blueprint.item else 'met'}.{name}")
            if (
                blueprint.actor
                and key != self._player
                and (self._has_brawls or self.is_in(key, self._in_range))
            ):
                facts.add(f"defeated.{name}")
            if (
                blueprint.actor
                and blueprint.mind
                and (self._has_brawls or is_near or self.is_in(key, self._in_range))
            ):
                facts.update(f"cast.{ability}" for ability in self._abilities(blueprint))
            if key in self.shut and self.may_open(key) and (is_near or f"swung.{name}" in facts):
                self.shut.remove(key)
                facts.add(f"opened.{name}")
        self.barred = {zone for zone in self.barred if not self.may_enter(zone)}
        for effects in list(self._effects()):
            self._take(effects)

    def _abilities(self, blueprint: Blueprint) -> Iterator[str]:
        actor = blueprint.actor
        yield from (actor and actor.abilities) or ()
        for key in (actor and actor.carries) or ():
            item = self.content[BLUEPRINTS][key].item
            yield from (item and item.grants) or ()

    def _effects(self) -> Iterator[Effects | None]:
        """Those that might take place by now. It notes the facts that bring them about."""
        content, facts = self.content, self.facts
        for key, blueprint in content[BLUEPRINTS].items():
            is_met, is_had = f"met.{key}" in facts, f"has.{key}" in facts
            if blueprint.actor and is_met:
                facts.update(f"has.{item}" for item in blueprint.actor.carries or ())
                facts.update(
                    (f"defeated.{key}", *(f"cast.{ability}" for ability in self._abilities(blueprint)))
                )
                facts.update(
                    f"knows.{ability}"
                    for ability in blueprint.actor.abilities or ()
                    if blueprint.actor.player
                )
            if blueprint.item and is_had:
                facts.update(f"knows.{ability}" for ability in blueprint.item.grants or ())
                yield blueprint.item.on_take
            if blueprint.use and (is_met or is_had) and self.may(blueprint.use.when):
                facts.add(f"used.{key}")
                yield blueprint.use.effects
            yield blueprint.actor.on_defeat if blueprint.actor and f"defeated.{key}" in facts else None
            yield blueprint.door.on_open if blueprint.door and f"opened.{key}" in facts else None
        for key, topic in content[TOPICS].items():
            if f"met.{topic.speaker}" in facts and self.may(topic.when):
                facts.add(f"said.{key}")
                yield topic.effects
        for key, quest in content[QUESTS].items():
            stages = quest.stages or ()
            conditions = [quest.starts_when, *(stage.done_when for stage in stages)]
            while (stage := self.stages[key]) < len(conditions) and self.may(conditions[stage]):
                self.stages[key] += 1
                yield stages[stage - 1].effects if stage else None
            facts.update([f"completed.{key}"] * (self.stages[key] == len(conditions)))
        for key, ability in content[ABILITIES].items():
            if not facts.isdisjoint((f"knows.{key}", f"cast.{key}")) and self.may(ability.when):
                yield ability.effects
        yield from (delay.effects for key, delay in content[DELAYS].items() if f"set.{key}" in facts)
        yield from (
            zone.entry.first
            for key, zone in content[ZONES].items()
            if zone.entry and f"visited.{key}" in facts
        )

    def _take(self, effects: Effects | None) -> None:
        if effects:
            named = {
                "has": effects.gives,
                "status": effects.statuses,
                "var": effects.globals,
                "swung": effects.opens,
                "met": effects.summons,
                "set": effects.later and [effects.later],
                "knows": effects.teaches,
                "standing": [key for key, by in (effects.standing or {}).items() if by > 0],
            }
            self.facts.update(f"{name}.{key}" for name, keys in named.items() for key in keys or ())
