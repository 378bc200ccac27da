"""A campaign made ready to run: its records as arrays, and what its modules have registered."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.kernel.module import EVERY, Command, Formula, Listener, Module, Validator
from storyproof.kinds.world.kernel.state import POINT
from storyproof.kinds.world.paths import Cells, Ints
from storyproof.kinds.world.schema import (
    BLUEPRINTS,
    NEEDS,
    RESOURCES,
    STATS,
    STATUSES,
    TABLES,
    WORLD,
    Blueprint,
)
from storyproof.model.content import Content

# What changes slowly, such as needs and objectives, is looked at once in so many minutes.
BEAT_MINUTES = 5


class Plan:
    def __init__(self, content: Content, modules: Iterable[type[Module]]) -> None:
        """The content must pass Tier 1."""
        self.content, self.world, self.ground = content, content.one(WORLD), Ground(content)
        self.cells = Cells(self.ground.width, self.ground.height)
        self.zone_at = self.cells.of_grid(self.ground.zone)
        self.minute = self.world.ticks_per_minute
        # By table, the ids in the order of their numbers. Zone 0 is no zone.
        self.ids = {name: sorted(content[each.table]) for name, each in TABLES.items()} | {
            "zones": self.ground.zones
        }
        self.numbers = {
            name: {key: number for number, key in enumerate(ids)} for name, ids in self.ids.items()
        }
        self.blueprints = [content[BLUEPRINTS][key] for key in self.ids["blueprints"]]
        self.tags = sorted({tag for each in self.blueprints for tag in each.tags or ()})
        self.stat_ranges = {key: (each.min * POINT, each.max * POINT) for key, each in content[STATS].items()}
        self.stat_ranges |= dict.fromkeys(content[NEEDS], (0, 100 * POINT))
        self.initial = self._initial_columns()
        self.modules = {each.name: each(self) for each in modules}
        self._register()

    def per_blueprint(self, value: Callable[[Blueprint], Any], dtype: Any = np.int64) -> Ints:
        """With one more at the end, so that it is never empty."""
        return np.array([*(value(each) or 0 for each in self.blueprints), 0], dtype)

    def tag_bits(self, tags: Iterable[str] | None) -> int:
        return sum(1 << self.tags.index(tag) for tag in set(tags or ()) if tag in self.tags)

    def _initial_columns(self) -> dict[str, Ints]:
        def stat(name: str) -> Ints:
            usual = self.content[STATS][name].initial if name in self.content[STATS] else 0
            values = self.per_blueprint(lambda each: (each.stats or {}).get(name, usual) * POINT, np.int32)
            return values.clip(*self.stat_ranges[name])

        def resource(name: str) -> Ints:
            return self.per_blueprint(lambda each: (each.resources or {}).get(name))

        return {
            "tags": self.per_blueprint(lambda each: self.tag_bits(each.tags)),
            **{f"stat.{name}": stat(name) for name in self.stat_ranges},
            **{f"resource.{name}": resource(name) for name in self.content[RESOURCES]},
        }

    def _register(self) -> None:
        modules = self.modules.values()
        self.columns: dict[str, Any] = {
            **dict.fromkeys(("life", "turns"), np.int8),
            **dict.fromkeys(("blueprint", "cooldown"), np.int16),
            **dict.fromkeys(("generation", "cell"), np.int32),
            # The tick at which it ends, or 0.
            **{f"status.{name}": np.int64 for name in self.content[STATUSES]},
            **{name: values.dtype for name, values in self.initial.items()},
            **{name: dtype for each in modules for name, dtype in each.columns.items()},
        }
        self.verbs = {name: verb for each in modules for name, verb in each.verbs.items()}
        self.systems = [system for each in modules for system in each.systems]
        self.reviews = [review for each in modules for review in each.reviews]
        self.shorthands = {name: params for each in modules for name, params in each.shorthands.items()}
        self.readers = {field: each for each in modules for field in each.readings}
        self.validators: Mapping[str, list[Validator]] = _gathered(each.validators for each in modules)
        self.listeners: Mapping[str, list[Listener]] = _gathered(each.listeners for each in modules)
        self.formulas: Mapping[str, list[Formula]] = _gathered(each.formulas for each in modules)
        self.commands: Mapping[str, list[Command]] = _gathered(each.commands for each in modules)


def _gathered(registered: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """Those for one name, in the order of the modules, and then those for every name."""
    gathered = defaultdict(list)
    for each in registered:
        for name, function in each.items():
            gathered[name].append(function)
    every = gathered.pop(EVERY, [])
    return {name: [*functions, *every] for name, functions in gathered.items()} | {EVERY: every}
