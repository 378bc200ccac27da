"""A JSON object as a table, and back with its strays."""

from collections.abc import Callable
from typing import Any

from storyproof.base.errors import FileError
from storyproof.base.json_text import Pairs, describe_json, is_object, json_object, split_repeats
from storyproof.base.wording import did_you_mean, nearest
from storyproof.model.content import STRAYS, Content, Stray, Table
from storyproof.model.record_json import write_record
from storyproof.model.records import Flaw, T

Tables = dict[str, dict[str, Any]]
# By table and key: a record, and its JSON.
Written = dict[str, dict[str, tuple[Any, Any]]]


class Rewriting(Content):
    """Content that is being saved again. Only the records that are not in `written` are written afresh."""

    def __init__(self, content: Content, written: Written) -> None:
        super().__init__(content.tables)
        self._written = written

    def pairs(self, table: Table[Any]) -> Pairs:
        known = self._written.get(table.name, {})
        fresh = self._written[table.name] = {
            key: last if (last := known.get(key)) and last[0] is record else (record, write_record(record))
            for key, record in self[table].items()
        }
        return [(key, item[1]) for key, item in fresh.items()]


def object_member(members: dict[str, Any], name: str, where: str) -> Any:
    """A member without which nothing can be read. `where` names the file and the path down to it."""
    if name not in members:
        near = nearest(name, members)
        hint = f" There is a field “{near}”.{did_you_mean(name)}" if near else ""
        raise FileError(f"{where}{name} is missing.{hint}")
    if not is_object(members[name]):
        raise FileError(
            f"{where}{name} should be a group of named entries, not {describe_json(members[name])}."
        )
    return members[name]


def read_table(into: Tables, table: Table[T], raw: Any, read: Callable[[Any], T | None]) -> None:
    """`read` gives None for a value that the table cannot hold."""
    members, repeats = split_repeats(raw)
    flaws = [Flaw("repeated", key, value) for key, value in repeats]
    entries = into[table.name] = {}
    for key, value in members.items():
        if (entry := read(value)) is None:
            flaws.append(Flaw("mistyped", key, value, "text"))
        else:
            entries[key] = entry
    for number, flaw in enumerate(flaws):
        into.setdefault(STRAYS.name, {})[f"{table.name}/{number:09}"] = Stray(table.name, flaw)


def write_table(content: Content, table: Table[T], write: Callable[[T], Any]) -> Any:
    strays = [stray.flaw for _, stray in sorted(content[STRAYS].items()) if stray.table == table.name]
    pairs = [(flaw.name, flaw.value) for flaw in strays]
    # A text is quicker to write than to look up.
    if isinstance(content, Rewriting) and write is write_record:
        pairs += content.pairs(table)
    else:
        pairs += [(key, write(entry)) for key, entry in content[table].items()]
    # The sort is stable, so the entry in use stays after its repeats and wins again.
    return json_object(sorted(pairs, key=lambda pair: pair[0]))
