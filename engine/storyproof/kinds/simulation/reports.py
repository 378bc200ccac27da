"""A game's figures and report in the campaign's own words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition
from storyproof.kinds.simulation.checks.placeholders import printable_fields
from storyproof.kinds.simulation.messages import MESSAGES
from storyproof.kinds.simulation.money import Currency, currency_like, sign_of
from storyproof.kinds.simulation.places import name_of
from storyproof.kinds.simulation.rulebook import Rulebook, as_test
from storyproof.kinds.simulation.state import Cause, ReportLine, Values
from storyproof.kinds.simulation.vocabulary import MONEY_FIELDS
from storyproof.model.content import STRINGS
from storyproof.model.envelope import STRING_LOCALES, campaign_locale
from storyproof.text.messages import message
from storyproof.text.placeholders import render

# A comparison as "so much or more" or "so much or less".
_BOUNDS = {
    "greater_or_equal": ("needs_least", 0),
    "greater_than": ("needs_least", 1),
    "less_or_equal": ("needs_most", 0),
    "less_than": ("needs_most", -1),
}


class WordedLine(NamedTuple):
    """A line of the report, in words."""

    reason: str
    title: str
    # The writer's own text for it, if there is one.
    prose: str
    changes: tuple[str, ...]


class ReportWriter:
    def __init__(self, book: Rulebook) -> None:
        self._book, self._content, self._strings = book, book.content, book.content[STRINGS]
        self._printable = printable_fields(book.readings)
        self.currency = currency_like(self.say("currency")) or Currency("", "", ".", "")

    def say(self, code: str, **parts: object) -> str:
        text = message(self._strings, code, MESSAGES)
        return re.sub(r"\{(\w+)\}", lambda found: str(parts.get(found[1], found[0])), text)

    def name(self, table: str, key: str) -> str:
        return name_of(self._content, table, key)

    def prose(self, key: str | None, values: Values) -> str:
        text, fields = self._strings.get(key or "", ""), self._printable
        if "{" not in text:
            return text
        locale = self._content[STRING_LOCALES].get(key or "") or campaign_locale(self._content)
        named = {name: values[field] for name, field in fields.items()}
        return render(text, named, lambda name: self.figure(fields[name], named[name]), locale)

    def label(self, field: str) -> str:
        reading, prefix = self._book.fields[field], field.partition(".")[0]
        if not reading.table:
            return self.say(field)
        name = self.name(reading.table, reading.key)
        return self.say(prefix, name=name) if reading.table == "people" or prefix == "lessons" else name

    def figure(self, field: str, value: int, signed: bool = False) -> str:
        if field in MONEY_FIELDS:
            return self.currency.spell(value, signed)
        if type(self._book.fields[field].initial) is bool:
            return self.say("yes" if value > 0 else "no")
        return f"{sign_of(value, signed)}{abs(value)}{'%' * field.startswith('item.')}"

    def times(self, name: str, count: int) -> str:
        return self.say("times", name=name, number=count) if count > 1 else name

    def told(self, line: ReportLine, values: Values) -> WordedLine:
        cause = line.cause
        name, prose = self.name(cause.table, cause.key), self.prose(self._prose_key(cause), values)
        if cause.answer:
            name = self.prose(self._book.answers[cause.key][cause.answer].record.label_key, values)
        title = self.times(self.say(cause.reason, name=name), cause.times)
        return WordedLine(cause.reason, title, prose, tuple(self._changes(line)))

    def _prose_key(self, cause: Cause) -> str | None:
        if cause.answer:
            return self._book.answers[cause.key][cause.answer].record.text_key
        field = {"happened": "text_key", "remarked": "text_key", "ran_low": "low_text_key"}.get(cause.reason)
        return field and getattr(self._content.tables[cause.table][cause.key], field)

    def _changes(self, line: ReportLine) -> Iterator[str]:
        for field, amount in line.changes.items():
            reading, prefix = self._book.fields[field], field.partition(".")[0]
            is_named = (reading.table, reading.key) == (line.cause.table, line.cause.key)
            if prefix in ("job", "home"):
                has_next = any(key.startswith(prefix) and by > 0 for key, by in line.changes.items())
                if not is_named and (amount > 0 or (amount and not has_next)):
                    yield f"{self.say(prefix)}: {self.label(field) if amount > 0 else self.say('none')}"
            elif amount:
                colon = ":" * (type(reading.initial) is bool)
                yield f"{self.label(field)}{colon} {self.figure(field, amount, signed=True)}"

    def lacking(self, condition: Condition | None, values: Values) -> str:
        """Why a requirement is not met. It never names a hidden value."""
        return " ".join(dict.fromkeys(self._lacks(condition, values))) or self.say("requirement_unmet")

    def _lacks(self, condition: Condition | None, values: Values) -> Iterator[str]:
        if isinstance(condition, AllOf):
            for part in condition.all:
                yield from self._lacks(part, values)
        elif isinstance(condition, AnyOf) and all(self._is_open(part) for part in condition.any):
            if not as_test(condition)(values):
                yield " / ".join(lack for part in condition.any for lack in self._lacks(part, values))
        elif isinstance(condition, Comparison) and self._is_open(condition):
            field, wanted = condition.field, condition.value
            if as_test(condition)(values):
                return
            if condition.operator == "equals" or (field.startswith("item.") and wanted == 0):
                yield self.say("needs", name=self.label(field))
            elif isinstance(wanted, int):
                code, step = _BOUNDS[condition.operator]
                yield self.say(code, name=self.label(field), number=self.figure(field, wanted + step))

    def _is_open(self, part: Condition) -> bool:
        """Whether it is a simple comparison of something that a player sees."""
        if not isinstance(part, Comparison) or part.field.startswith(("seen.", "done.")):
            return False
        is_simple = part.operator in _BOUNDS or (part.operator == "equals" and part.value is True)
        return is_simple and not self._book.fields[part.field].is_hidden
