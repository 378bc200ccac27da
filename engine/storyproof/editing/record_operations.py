"""The kinds whose content is all tables of records, each with the edits that go by its ids."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from storyproof.kinds import is_simulation
from storyproof.kinds.simulation import places as simulation_naming
from storyproof.kinds.simulation.edits import records as simulation
from storyproof.kinds.simulation.schema import TABLES as SIMULATION_TABLES
from storyproof.kinds.world import places as world_naming
from storyproof.kinds.world.edits import records as world
from storyproof.kinds.world.schema import TABLES as WORLD_TABLES
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import TableInfo
from storyproof.model.patch import Patch


class Shelf(NamedTuple):
    tables: Mapping[str, TableInfo]
    name_of: Callable[[Content, str, str], str]
    free_id: Callable[[Content, str, str], str]
    add_record: Callable[..., Patch]
    duplicate_record: Callable[[Content, Place], Patch]
    rename_record: Callable[[Content, Place, str], Patch]
    delete_record: Callable[[Content, Place], Patch]
    users_of: Callable[[Content, Place], list[Place]]


def shelf_of(content: Content) -> Shelf:
    """Of a world or a simulation."""
    tables, naming, edits = (
        (SIMULATION_TABLES, simulation_naming, simulation)
        if is_simulation(content)
        else (WORLD_TABLES, world_naming, world)
    )
    return Shelf(tables, naming.name_of, *(getattr(edits, name) for name in Shelf._fields[2:]))
