"""Saved playtests: adding them, and keeping them true through renames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from storyproof.base.file_names import is_reserved
from storyproof.base.identifiers import slug, unique
from storyproof.model.content import Content
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.narrative.program import PICKED
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS, Playtest, Playthrough

_COVERAGE = "coverage_"


def add_playtest(content: Content, name: str, playthrough: Playthrough) -> Patch:
    work, taken = WorkingCopy(content), {file.rpartition(".")[0].lower() for file in content[PLAYTESTS]}
    stem = slug(name, "playtest")
    stem = f"{stem}_playtest" if is_reserved(stem) else stem
    work.put(PLAYTESTS, f"{unique(stem, taken)}.json", Playtest((playthrough,)))
    return work.patch()


def replace_coverage(content: Content, playthroughs: Sequence[Playthrough]) -> Patch:
    """The playthroughs replace the last generated set of coverage playtests."""
    work, digits = WorkingCopy(content), max(len(str(len(playthroughs))), 2)
    for file, playtest in content[PLAYTESTS].items():
        if _is_generated(file, playtest):
            work.put(PLAYTESTS, file, None)
    taken = {file.lower() for file in work[PLAYTESTS]}
    names = (f"{_COVERAGE}{number:0{digits}}.json" for number in count(1))
    for playthrough, name in zip(playthroughs, (name for name in names if name not in taken), strict=False):
        work.put(PLAYTESTS, name, Playtest((replace(playthrough, is_generated=True),)))
    return work.patch()


def _is_generated(file: str, playtest: Playtest) -> bool:
    """A generated playtest becomes the tester's own once they rename it or add to it."""
    is_named_so = file.startswith(_COVERAGE) and file.removeprefix(_COVERAGE).removesuffix(".json").isdigit()
    return is_named_so and [playthrough.is_generated for playthrough in playtest.playthroughs] == [True]


def renaming_playthroughs(
    what: str, old: str, new: str, variable: str = ""
) -> Callable[[Playthrough], Playthrough]:
    """`what` is "node", "variable", "value" (of `variable`), "ending" or "achievement"."""

    def swap(value: Any) -> Any:
        return new if value == old else value

    def keys(table: Any) -> Any:
        return {swap(key): value for key, value in table.items()} if isinstance(table, dict) else table

    def items(change: Callable[[Any], Any]) -> Callable[[Any], Any]:
        return lambda values: [change(item) for item in values] if isinstance(values, list) else values

    def fields(**changes: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def change(record: Any) -> Any:
            if not isinstance(record, dict):
                return record
            return record | {name: changes[name](record[name]) for name in changes.keys() & record.keys()}

        return change

    def at_places(*places: int) -> Callable[[Any], Any]:
        def change(row: Any) -> Any:
            if not isinstance(row, list):
                return row
            return [swap(item) if place in places else item for place, item in enumerate(row)]

        return change

    def in_order(change: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def ordered(rows: Any) -> Any:
            if not (isinstance(rows, list) and all(isinstance(row, list) for row in rows)):
                return rows
            return sorted(map(change, rows), key=lambda row: list(map(str, row)))

        return ordered

    def remembered(row: list[Any]) -> Any:
        return at_places(1)(row) if row[:1] == [PICKED] else row

    def choice(name: Any) -> Any:
        """A shared choice is named after the node where it was written."""
        is_shared = isinstance(name, str) and name.rpartition("/")[0] == old
        return new + name[len(old) :] if is_shared else name

    def held(value: Any) -> Any:
        return type(value)(map(swap, value)) if isinstance(value, list | tuple) else swap(value)

    position = fields(node=swap, offered=items(choice), disabled=items(choice))
    in_expect = {
        "node": fields(
            start=position,
            steps=items(position),
            state=fields(
                currentNodeId=swap,
                visitedCounts=keys,
                takenChoices=in_order(at_places(0)),
                calls=items(at_places(0, 1)),
                memory=in_order(remembered),
            ),
        ),
        "variable": fields(state=fields(variables=keys)),
        "value": fields(state=fields(variables=fields(**{variable: held}))),
        "ending": fields(state=fields(endingId=swap)),
        "achievement": fields(state=fields(unlockedAchievements=items(swap))),
    }[what]

    def follow_action(action: Action) -> Action:
        if not action.is_hosts:
            return replace(action, id=choice(action.id)) if what == "node" else action
        changes: Mapping[str, Callable[[Any], Any]] = {
            "node": {"node": swap},
            "variable": {"name": swap},
        }.get(what, {})
        if what == "value" and action.params.get("name") == variable:
            changes = {"value": held}
        return replace(action, params=fields(**changes)(dict(action.params)))

    def follow(playthrough: Playthrough) -> Playthrough:
        edits = playthrough.edits
        if what == "variable":
            edits = tuple(edit._replace(name=swap(edit.name)) for edit in edits)
        elif what == "value":
            edits = tuple(
                edit._replace(value=held(edit.value)) if edit.name == variable else edit for edit in edits
            )
        return replace(
            playthrough,
            actions=tuple(map(follow_action, playthrough.actions)),
            expect=in_expect(playthrough.expect),
            edits=edits,
            start_at=swap(playthrough.start_at) if what == "node" else playthrough.start_at,
        )

    return follow


def follow_rename(work: WorkingCopy, what: str, old: str, new: str, variable: str = "") -> None:
    follow = renaming_playthroughs(what, old, new, variable)
    for file, playtest in list(work[PLAYTESTS].items()):
        work.put(PLAYTESTS, file, replace(playtest, playthroughs=tuple(map(follow, playtest.playthroughs))))
