"""What an import would do with each row of a file, and what the person has decided."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from storyproof.base.wording import counted, listed
from storyproof.formats import Loss, Strings, Unit
from storyproof.model.content import Content
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.packs.schema import Entry, entries_of
from storyproof.packs.stamps import Receipt, Stamp, add_receipts

Outcome = Literal[
    "added",
    "changed",
    "clash",
    "damaged",
    "kept",
    "broken",
    "sourceChanged",
    "repeated",
    "unknown",
    "unchanged",
    "blank",
    "obsolete",
]
OUTCOME_WORDS: dict[Outcome, str] = {
    "added": "new",
    "changed": "changed",
    "clash": "to decide",
    "damaged": "damaged",
    "kept": "newer in the pack",
    "sourceChanged": "with a source that has changed",
    "broken": "that cannot be played",
    "repeated": "repeated",
    "unknown": "not in this story",
    "unchanged": "as before",
    "blank": "left blank",
    "obsolete": "obsolete",
}
LISTED: tuple[Outcome, ...] = ("clash", "damaged", "broken", "sourceChanged", "repeated", "unknown", "kept")
Decision = Literal["take", "keep"]


class LineEdit(NamedTuple):
    key: str
    old: Entry
    # What the line becomes if the row is taken, and if it is not. A held row may still bring a note.
    taken: Entry
    held: Entry
    receipt: Receipt


@dataclass(frozen=True)
class Change:
    outcome: Outcome
    unit: Unit
    # Why it is listed, or what else to know of it.
    remark: str = ""
    # A row with no key stands for every line that has its source.
    lines: tuple[LineEdit, ...] = ()
    # It is not taken unless someone says so.
    is_held: bool = False
    decision: Decision | None = None

    @property
    def before(self) -> str:
        return self.lines[0].old.text if self.lines else ""

    @property
    def is_optional(self) -> bool:
        """Whether it makes a difference to take it."""
        return any(line.taken != line.held for line in self.lines)

    @property
    def is_taken(self) -> bool:
        return self.decision == "take" if self.decision else not self.is_held

    @property
    def is_waiting(self) -> bool:
        return self.outcome == "clash" and not self.decision


@dataclass(frozen=True)
class ImportPlan:
    content: Content
    pack_id: str
    read: Strings
    changes: Sequence[Change]
    losses: tuple[Loss, ...]

    def decided(self, decide: Callable[[Change], Decision | None]) -> "ImportPlan":
        """None leaves a row as it is. A clash that is decided is not raised again by the same row."""
        changes = [
            replace(change, decision=decision)
            if change.is_optional and (decision := decide(change))
            else change
            for change in self.changes
        ]
        return replace(self, changes=changes)

    @cached_property
    def patch(self) -> Patch:
        work, table = WorkingCopy(self.content), entries_of(self.pack_id)
        receipts: list[tuple[str, list[Receipt]]] = []
        is_news = False
        for change in self.changes:
            is_settled = change.outcome == "clash" and change.decision == "keep"
            for line in change.lines:
                new = line.taken if change.is_taken else line.held
                if new != line.old:
                    work.put(table, line.key, new if new.text or new.note else None)
                is_news = is_news or is_settled or new != line.old
                if change.is_taken or is_settled:
                    is_dropped = line.old.text not in ("", new.text)
                    dropped = [Receipt("", Stamp.of(line.old.text))] if is_dropped else []
                    receipts.append((line.key, [*dropped, line.receipt]))
        for key, added in receipts if is_news else ():
            add_receipts(work, self.pack_id, key, added)
        return work.patch()

    @property
    def applied(self) -> int:
        return len(self.patch.within(entries_of(self.pack_id)))

    @property
    def summary(self) -> str:
        counts = Counter(map(_words, self.changes))
        order = (*OUTCOME_WORDS.values(), _TAKEN, _LEFT_OUT)
        parts = [f"{counts[words]:,} {words}" for words in order if counts[words]]
        told = listed(parts, "and", most=len(order))
        return f"{counted(len(self.read.units), 'line')} read{': ' if parts else ''}{told}."

    def as_json(self) -> dict[str, Any]:
        units = self.read.units
        counts = Counter(change.outcome for change in self.changes if change.is_taken)
        states = Counter(unit.state or ("translated" if unit.target else "untranslated") for unit in units)
        return {
            "entries": len(units) - states["obsolete"],
            "states": dict(states),
            "applied": self.applied,
            **{outcome: counts[outcome] for outcome in OUTCOME_WORDS if outcome not in LISTED},
            **{
                outcome: [_change_json(change) for change in self.changes if change.outcome == outcome]
                for outcome in LISTED
            },
            "encoding": self.read.encoding,
            "encodingGuessed": self.read.is_encoding_guessed,
            "column": self.read.column,
            "columns": list(self.read.columns),
            "losses": [{"where": loss.where, "message": loss.message} for loss in self.losses],
        }


_TAKEN, _LEFT_OUT = "taken by choice", "left out by choice"


def _words(change: Change) -> str:
    if change.decision == "take" and change.is_held:
        return _TAKEN
    if change.decision == "keep" and (change.outcome == "clash" or not change.is_held):
        return _LEFT_OUT
    return OUTCOME_WORDS[change.outcome]


def _change_json(change: Change) -> dict[str, Any]:
    return {
        "key": change.unit.key or (change.lines[0].key if change.lines else None),
        "source": change.unit.source,
        "where": change.unit.where,
        "message": change.remark,
        "inFile": change.unit.target,
        "inPack": change.before,
        "taken": change.is_taken and bool(change.lines),
    }
