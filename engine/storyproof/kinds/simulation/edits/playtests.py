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
        runs = tuple(renamed(playthrough, place, new, fields) for playthrough in playtest.playthroughs)
        work.put(PLAYTESTS, file, replace(playtest, playthroughs=runs))


def renamed(playthrough: Playthrough, place: Place, new: str, fields: Mapping[str, str]) -> Playthrough:
    old, holder = place.key, _HOLDERS.get(place.table)
    names = {DIALECT.spell(was): DIALECT.spell(now) for was, now in fields.items()}

    def action(other: Action) -> Action:
        move = read_action(other)
        if isinstance(move, str) or (VERB_TABLES.get(move.entry.verb), move.entry.id) != (place.table, old):
            return other
        if other.params:
            return Action(other.id, {**other.params, "id": new})
        return Action(move._replace(entry=move.entry._replace(id=new)).id)

    def edit(hand_edit: HandEdit) -> HandEdit:
        is_value = (hand_edit.name, hand_edit.value) == (holder, old)
        return (
            hand_edit._replace(value=new)
            if is_value
            else hand_edit._replace(name=names.get(hand_edit.name, hand_edit.name))
        )

    def expected(value: Any, member: str = "") -> Any:
        if isinstance(value, dict):
            return {fields.get(key, key): expected(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [expected(item, member) for item in value]
        return new if (member, value) == (holder, old) else value

    return replace(
        playthrough,
        actions=tuple(map(action, playthrough.actions)),
        edits=tuple(map(edit, playthrough.edits)),
        expect=expected(playthrough.expect),
    )
