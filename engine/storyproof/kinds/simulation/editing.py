"""What the editing of any project needs to know about a simulation."""

from collections.abc import Callable, Mapping

from storyproof.base.wording import counted
from storyproof.editing.kind import Editing, FixEdit
from storyproof.kinds.simulation.edits.starter import starter_simulation
from storyproof.kinds.simulation.schema import SETTINGS, TABLES
from storyproof.kinds.simulation.vocabulary import saved_names
from storyproof.model.content import Content


class SimulationEditing(Editing):
    starters: Mapping[str, Callable[[str], Content]] = {"": starter_simulation}
    fixes: Mapping[str, FixEdit] = {}

    def extent(self, content: Content) -> str:
        return f"a simulation of {counted(content.one(SETTINGS).weeks, 'week')}"

    def saved_names(self, content: Content) -> dict[str, set[str]]:
        records = [(table, key) for table in TABLES for key in content.tables.get(table, {})]
        return {
            "variable": {name for table, key in records for name in saved_names(table, key)},
            "achievement": {key for table, key in records if table == "achievements"},
        }


PART = SimulationEditing()
