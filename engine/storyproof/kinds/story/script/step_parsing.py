"""The lines under a heading as the steps of a scene."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from storyproof.kinds.story.schema import (
    Arm,
    AskStep,
    CallStep,
    ChoicesStep,
    CommandStep,
    EffectsStep,
    GoStep,
    IfStep,
    InnerChoice,
    LineStep,
    PoolEntry,
    PoolStep,
    ReturnStep,
    Step,
    TagUse,
)
from storyproof.kinds.story.script.identities import PartIds, TextKeys
from storyproof.kinds.story.script.logic import TypedLogic, whole_number
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    CHOICE,
    EFFECTS,
    RUNS_ON,
    TARGET,
    Mark,
    outside_brackets,
    read_words,
)
from storyproof.kinds.story.script.outline import Item
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import R

_COMMAND = re.compile(r"([^()]*)(?:\((.*?)\)?)?", re.DOTALL)
_NO_WORDS = ("@else", "@choices", "@return", "@pool", "@entry", "@otherwise")


def is_well_formed(item: Item) -> bool:
    """False if it has words where none belong, which would otherwise be dropped."""
    return not (item.sign in _NO_WORDS and item.statement.words)


def with_numbers(record: R, **typed: str | None) -> R:
    """Words in the place of a number are kept as a flaw, as they would be in a file."""
    numbers = {name: whole_number(text) for name, text in typed.items() if text is not None}
    if all(type(number) is int for number in numbers.values()):
        return record.edited(**numbers)
    return read_record((type(record),), write_record(record) | numbers)


def _run(items: Sequence[Item], start: int, belongs: Callable[[Item], bool]) -> Sequence[Item]:
    end = next((index for index in range(start, len(items)) if not belongs(items[index])), len(items))
    return items[start:end]


class StepParser:
    def __init__(
        self,
        node_id: str,
        names: ScriptNames,
        logic: TypedLogic,
        keys: TextKeys,
        ids: PartIds,
        marks: list[Mark],
    ) -> None:
        """It writes each line's mark into `marks`."""
        self._node_id, self._names, self._logic = node_id, names, logic
        self._keys, self._ids, self._marks = keys, ids, marks

    def steps(self, items: Sequence[Item]) -> tuple[Step, ...]:
        steps: list[Step] = []
        at = 0
        while at < len(items):
            item, own = items[at], [items[at]]
            sign = item.sign if is_well_formed(item) else "@"
            if sign == CHOICE:
                own = list(_run(items, at, lambda other: other.sign == CHOICE))
                steps.append(self._group(own))
            elif sign in ("@if", "@pool"):
                own += _run(items, at + 1, lambda other: other.sign == "@else if") if sign == "@if" else ()
                after = items[at + len(own) : at + len(own) + 1]
                last = [other for other in after if other.sign == "@else" and is_well_formed(other)]
                step = self._if(own) if sign == "@if" else self._pool(item)
                steps.append(step.edited(otherwise=self.steps(last[0].children)) if last else step)
                own += last
            else:
                steps += self._single(sign, item)
            at += len(own)
        return tuple(steps)

    def _mark(self, item: Item, **changes: str) -> None:
        self._marks[item.index] = self._marks[item.index]._replace(**changes)

    def text(self, item: Item, area: str, role: str) -> str:
        key = self._keys.keep(item.mark.key, item.statement.words, area, self._node_id, role)
        self._keys.comment(key, item.comments)
        self._mark(item, key=key)
        return key

    def _id(self, item: Item, fallback: str, words: str = "") -> str:
        self._mark(item, id=(name := self._ids.keep(item.mark.id, words, fallback)))
        return name

    def line(self, item: Item) -> LineStep:
        sign, _, cue, options, tags = item.statement
        uses = (tag.partition(":") for tag in tags)
        return LineStep(
            kind="line",
            text_key=self.text(item, "node", "line"),
            speaker=options.get("speaker") or (self._names.speaker(cue) if cue else None),
            when=self._logic.optional_condition(options.get("if")),
            tags=tuple(TagUse(tag=tag, value=value or None) for tag, _, value in uses) or None,
            runs_on=sign == RUNS_ON or None,
        )

    def _single(self, sign: str, item: Item) -> Iterator[Step]:
        _, words, cue, options, _ = item.statement
        effects = self._logic.effects(options.get(EFFECTS))
        if sign in ("", RUNS_ON):
            yield self.line(item)
        elif sign == EFFECTS:
            yield EffectsStep(kind="effects", effects=self._logic.effects(words) or ())
        elif sign == "@call":
            yield CallStep(
                kind="call", id=self._id(item, "call"), goto=self._names.node(words), effects=effects
            )
        elif sign == "@go":
            yield from [EffectsStep(kind="effects", effects=effects)] if effects else ()
            yield GoStep(kind="go", goto=self._names.node(words))
        elif sign == "@return":
            yield ReturnStep(kind="return")
        elif sign == "@ask":
            name = self._id(item, "question")
            yield AskStep(kind="ask", id=name, text_key=self.text(item, "node", name), var=cue or "")
        elif sign == "@do" and (found := _COMMAND.fullmatch(words)):
            yield CommandStep(
                kind="command", command=found[1].strip(), args=self._logic.arguments(found[2] or "")
            )
        elif sign != "@choices":
            # It is kept as it was typed, as a finding, and what stands under it is kept too.
            yield read_record((LineStep,), item.text)
            yield from self.steps(item.children)

    def _if(self, items: Sequence[Item]) -> IfStep:
        arms = (
            Arm(when=self._logic.condition(item.statement.words), steps=self.steps(item.children))
            for item in items
        )
        return IfStep(kind="if", arms=tuple(arms))

    def _pool(self, item: Item) -> PoolStep:
        name, entries = self._id(item, "pool"), []
        for child in item.children:
            if child.sign == "@entry" and is_well_formed(child):
                options = child.statement.options
                entry = PoolEntry(
                    id=self._id(child, "entry"),
                    when=self._logic.optional_condition(options.get("if")),
                    once="once" in options or None,
                    steps=self.steps(child.children),
                )
                entries.append(
                    with_numbers(entry, priority=options.get("priority"), weight=options.get("weight"))
                )
            else:
                # A line directly under a pool is an entry by itself.
                self._mark(child, group=(entry_id := self._ids.keep(child.mark.group, "", "entry")))
                entries.append(PoolEntry(id=entry_id, steps=self.steps([child])))
        no_repeat = "no repeat" in item.statement.options or None
        return PoolStep(kind="pool", id=name, entries=tuple(entries), no_repeat=no_repeat)

    def _group(self, items: Sequence[Item]) -> ChoicesStep:
        marked = (
            item.mark.group for item in items if item.mark.group and item.mark.group not in self._ids.used
        )
        name, choices = self._ids.keep(next(marked, ""), "", "choices"), []
        for item in items:
            self._mark(item, group=name)
            fields, options = self.choice_fields(item), item.statement.options
            steps = self.steps(item.children)
            if TARGET in options:
                goto = self._names.node(options[TARGET])
                call = "back" in options and self._ids.keep("", f"{fields['id']} call", "call")
                steps += (
                    CallStep(kind="call", id=call, goto=goto) if call else GoStep(kind="go", goto=goto),
                )
            choices.append(InnerChoice(**fields, steps=steps or None, stay="back" in options or None))
        return ChoicesStep(kind="choices", id=name, choices=tuple(choices))

    def choice_fields(self, item: Item) -> dict[str, Any]:
        """Those that a node's own choices and inner ones share."""
        options, name = item.statement.options, self._id(item, "choice", item.statement.words)
        needs, reason_key = options.get("needs"), None
        if needs is not None and (colon := next(outside_brackets(needs, ":"), None)) is not None:
            reason = read_words(needs[colon + 1 :].strip())
            needs = needs[:colon].strip() or None
            reason_key = self._keys.keep(
                item.mark.reason_key, reason, "choice", self._node_id, f"{name} reason"
            )
            self._mark(item, reason_key=reason_key)
        return {
            "id": name,
            "label_key": self.text(item, "choice", name),
            "show_when": self._logic.optional_condition(options.get("if")),
            "requirements": self._logic.optional_condition(needs),
            "requirement_fail_key": reason_key,
            "once": "once" in options or None,
            "fallback": "last resort" in options or None,
            "effects": self._logic.effects(options.get(EFFECTS)),
        }
