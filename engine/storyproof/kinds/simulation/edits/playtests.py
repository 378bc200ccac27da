"""Keeping a simulation's playtests true through a rename."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from storyproof.kinds.simulation.actions import read_action
from storyproof.kinds.simulation.plan import VERB_TABLES
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.content import Place
from storyproof.model.patch import WorkingCopy
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS, HandEdit, Playthrough

# The member of an `expect` that holds ids of each table.
_HOLDERS = {
    "jobs": "job",
    "homes": "home",
    "events": "event",
    "failures": "outcome",
    "achievements": "achievements",
}


def follow_in_playtests(work: WorkingCopy, place: Place, new: str, fields: Mapping[str, str]) -> None:
    for file, playtest in list(work[PLAYTESTS].items()):
        runs = tuple(renamed(each, place, new, fields) for each in playtest.playthroughs)
        work.put(PLAYTESTS, file, replace(playtest, playthroughs=runs))


def renamed(playthrough: Playthrough, place: Place, new: str, fields: Mapping[str, str]) -> Playthrough:
    old, holder = place.key, _HOLDERS.get(place.table)
    names = {DIALECT.spell(was): DIALECT.spell(now) for was, now in fields.items()}

    def action(each: Action) -> Action:
        move = read_action(each)
        if isinstance(move, str) or (VERB_TABLES.get(move.entry.verb), move.entry.id) != (place.table, old):
            return each
        if each.params:
            return Action(each.id, {**each.params, "id": new})
        return Action(move._replace(entry=move.entry._replace(id=new)).id)

    def edit(each: HandEdit) -> HandEdit:
        is_value = (each.name, each.value) == (holder, old)
        return each._replace(value=new) if is_value else each._replace(name=names.get(each.name, each.name))

    def expected(value: Any, member: str = "") -> Any:
        if isinstance(value, dict):
            return {fields.get(key, key): expected(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [expected(each, member) for each in value]
        return new if (member, value) == (holder, old) else value

    return replace(
        playthrough,
        actions=tuple(map(action, playthrough.actions)),
        edits=tuple(map(edit, playthrough.edits)),
        expect=expected(playthrough.expect),
    )
