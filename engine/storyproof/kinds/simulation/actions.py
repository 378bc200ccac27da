"""An action as a plain string, `plan.add:study:typing:2`, or with params. Both say the same."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from storyproof.kinds.simulation.plan import BANK_VERBS, VERB_TABLES
from storyproof.kinds.simulation.state import LedgerEntry
from storyproof.kinds.simulation.vocabulary import RICHEST
from storyproof.runtime.kind import Action

ADD, REMOVE, CLEAR, REPEAT = "plan.add", "plan.remove", "plan.clear", "plan.repeat"
END_WEEK, ANSWER = "end_week", "answer"
ACTIONS = (ADD, REMOVE, CLEAR, REPEAT, END_WEEK, ANSWER)


class Move(NamedTuple):
    """An action, read. Removing a count of 0 removes the whole entry."""

    name: str
    entry: LedgerEntry = LedgerEntry("")

    @property
    def id(self) -> str:
        verb, key, count = self.entry
        is_usual = count == int(self.name != REMOVE) and (verb not in BANK_VERBS or not count)
        return ":".join(filter(None, (self.name, verb, key, "" if is_usual else str(count))))


def read_action(action: Action) -> Move | str:
    """The move, or the code of the refusal."""
    name, *words = action.id.split(":")
    if name not in ACTIONS:
        return "unknown_action"
    params = action.params
    if words:
        names = ["id"] if name == ANSWER else ["what", *["id"] * bool(VERB_TABLES.get(words[0])), "count"]
        if params or len(words) > len(names):
            return "invalid_params"
        params = {name: _typed(name, word) for name, word in zip(names, words, strict=False)}
    return _move(name, params) or "invalid_params"


def _typed(name: str, word: str) -> int | str:
    return int(word) if name == "count" and word.isascii() and word.isdigit() and len(word) < 18 else word


def _move(name: str, params: Mapping[str, Any]) -> Move | None:
    verb, key, count = params.get("what"), params.get("id", ""), params.get("count")
    if name == ANSWER:
        return Move(name, LedgerEntry("", key)) if params.keys() == {"id"} and isinstance(key, str) else None
    if name not in (ADD, REMOVE):
        return None if params else Move(name)
    if params.keys() - {"what", "id", "count"} or not isinstance(verb, str) or not isinstance(key, str):
        return None
    if verb not in VERB_TABLES or bool(key) != bool(VERB_TABLES[verb]):
        return None
    if count is None:
        return (
            None
            if name == ADD and verb in BANK_VERBS
            else Move(name, LedgerEntry(verb, key, int(name == ADD)))
        )
    return Move(name, LedgerEntry(verb, key, count)) if type(count) is int and 0 < count <= RICHEST else None
