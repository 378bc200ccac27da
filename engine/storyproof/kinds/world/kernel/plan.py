"""A campaign prepared for running: its records as arrays, and the functions that its modules register."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.kernel.acts import Act, Refusal
from storyproof.kinds.world.kernel.state import POINT, Event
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
from storyproof.model.content import Content, Table

# Slow things, such as needs and objectives, are updated once a beat. A beat is this many minutes.
BEAT_MINUTES = 5
T = TypeVar("T")


class Reading(NamedTuple):
    """A field that conditions can test. A reading with a table is written FIELD.ID."""

    meaning: str
    table: str = ""
    is_flag: bool = False
    # The record that the ID names must have this field set.
    having: str = ""


class Plan:
    def __init__(self, content: Content) -> None:
        self.content, self.world, self.ground = content, content.one(WORLD), Ground(content)
        self.cells = Cells(self.ground.width, self.ground.height)
        self.zone_at = self.cells.of_grid(self.ground.zone)
        self.minute = self.world.ticks_per_minute
        # Each table's ids, indexed by record number. Zone 0 stands for no zone.
        self.ids = {name: sorted(content[table.table]) for name, table in TABLES.items()} | {
            "zones": self.ground.zones
        }
        self.numbers = {
            name: {key: number for number, key in enumerate(ids)} for name, ids in self.ids.items()
        }
        self.blueprints = self.records(BLUEPRINTS)
        self.tags = sorted({tag for blueprint in self.blueprints for tag in blueprint.tags or ()})
        self.stat_ranges = {key: (stat.min * POINT, stat.max * POINT) for key, stat in content[STATS].items()}
        self.stat_ranges |= dict.fromkeys(content[NEEDS], (0, 100 * POINT))
        self.initial = self._initial_columns()
        self.columns: dict[str, Any] = {
            **dict.fromkeys(("life", "turns"), np.int8),
            **dict.fromkeys(("blueprint", "cooldown"), np.int16),
            **dict.fromkeys(("generation", "cell"), np.int32),
            # A status column holds the tick at which the status ends, or 0.
            **{f"status.{name}": np.int64 for name in content[STATUSES]},
            **{name: values.dtype for name, values in self.initial.items()},
        }
        # `make_plan` fills in the rest from the modules. module.py gives each function's full signature.
        self.modules: dict[str, object] = {}
        self.state: dict[str, Ints] = {}
        self.shorthands: dict[str, tuple[str, ...]] = {}
        self.readings: dict[str, Reading] = {}
        self.readers: dict[str, Callable[..., int | bool]] = {}
        self.verbs: dict[str, Callable[..., Iterable[Event]]] = {}
        self.validators: dict[str, list[Callable[..., Refusal | None]]] = {}
        self.listeners: dict[str, list[Callable[..., Iterable[Act]]]] = {}
        self.formulas: dict[str, list[Callable[..., Any]]] = {}
        self.commands: dict[str, list[Callable[..., Act | None]]] = {}
        self.systems: list[Callable[..., Iterable[Act]]] = []
        self.reviews: list[Callable[..., Iterable[Act]]] = []

    def records(self, table: Table[T]) -> list[T]:
        """Returns the table's records, indexed by record number."""
        return [record for _, record in sorted(self.content[table].items())]

    def per_blueprint(self, value: Callable[[Blueprint], Any], dtype: Any = np.int64) -> Ints:
        """Returns an array indexed by blueprint number. An extra 0 at the end keeps it from being empty."""
        return np.array([*(value(blueprint) or 0 for blueprint in self.blueprints), 0], dtype)

    def tag_bits(self, tags: Iterable[str] | None) -> int:
        return sum(1 << self.tags.index(tag) for tag in set(tags or ()) if tag in self.tags)

    def _initial_columns(self) -> dict[str, Ints]:
        def stat(name: str) -> Ints:
            usual = self.content[STATS][name].initial if name in self.content[STATS] else 0
            values = self.per_blueprint(
                lambda blueprint: (blueprint.stats or {}).get(name, usual) * POINT, np.int32
            )
            return values.clip(*self.stat_ranges[name])

        def resource(name: str) -> Ints:
            return self.per_blueprint(lambda blueprint: (blueprint.resources or {}).get(name))

        return {
            "tags": self.per_blueprint(lambda blueprint: self.tag_bits(blueprint.tags)),
            **{f"stat.{name}": stat(name) for name in self.stat_ranges},
            **{f"resource.{name}": resource(name) for name in self.content[RESOURCES]},
        }
