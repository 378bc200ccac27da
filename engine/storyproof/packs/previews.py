"""How a translation reads: once for each of its forms and options."""

import re
from collections.abc import Callable, Mapping
from itertools import islice, product
from typing import Any, NamedTuple

from storyproof.text.languages import joined_list, plural_examples
from storyproof.text.lines import Printable
from storyproof.text.placeholders import Alternatives, plain_value, render, template

_MOST_SAMPLES, _MOST_PREVIEWS, _MOST_TRIES = 8, 16, 600


class Preview(NamedTuple):
    # When players read it, as in "coins = 2, time 3".
    when: str
    words: str


def previews(
    text: str, locale: str, variables: Mapping[str, Printable], text_of: Callable[[str], str]
) -> list[Preview]:
    """The text must pass Tier 1, and have its phrases written in."""
    alternatives = template(text).alternatives
    tests = list(dict.fromkeys(found.test for found in alternatives if found.test))
    # A "once" is also shown when it has run out.
    times = max(
        (len(found.options) + (found.style == "once") for found in alternatives if not found.test), default=1
    )
    failing = [set(), *({test} for test in tests), *(set(tests[:end]) for end in range(2, len(tests) + 1))]
    samples = sample_values(text, locale, variables)
    found: list[Preview] = []
    seen: set[tuple[int, int]] = set()
    for values in samples:
        tries = islice(product(failing, range(times)), _MOST_TRIES // len(samples))
        for number, (false_tests, time) in enumerate(tries):
            picker = _Picker(false_tests, time)
            words = preview(text, values, locale, variables, text_of, picker.choose)
            if not number or not picker.picks <= seen:
                when = [f"{name} = {_spelled(value)}" for name, value in values.items()]
                found.append(Preview(", ".join([*when, *picker.reasons]), words))
                seen |= picker.picks
    return found[:_MOST_PREVIEWS]


class _Picker:
    """Chooses options as one showing of the line would, and notes what it chose and why."""

    def __init__(self, false_tests: set[str], time: int) -> None:
        self._false_tests, self._time = false_tests, time
        self.picks: set[tuple[int, int]] = set()
        self.reasons: dict[str, None] = {}

    def choose(self, found: Alternatives) -> int:
        count, time = len(found.options), self._time
        if found.test:
            index = int(found.test in self._false_tests)
            reason = f"{'unless' if index else 'if'} {found.test}"
        elif found.style == "shuffle":
            index, reason = time % count, "by chance"
        else:
            last = count if found.style == "once" else count - 1
            index, reason = time % count if found.style == "cycle" else min(time, last), f"time {time + 1}"
        self.picks.add((found.number, index))
        self.reasons[reason] = None
        return index


def _spelled(value: Any) -> str:
    return " + ".join(value) if type(value) is tuple else plain_value(value)


def _usual(variable: Printable) -> Any:
    """An empty set or text would show nothing of how the line reads."""
    if type(variable.initial) is tuple:
        return variable.initial or tuple(variable.values)[:2]
    return "…" if variable.initial == "" and not variable.values else variable.initial


def sample_values(text: str, locale: str, printable: Mapping[str, Printable]) -> list[dict[str, Any]]:
    """Enough to show each form once. Each has the variables that the text names."""
    placeholders = [
        placeholder for placeholder in template(text).placeholders if placeholder.name in printable
    ]
    usual = {placeholder.name: _usual(printable[placeholder.name]) for placeholder in placeholders}
    samples = []
    for placeholder in placeholders:
        values: list[Any] = []
        if placeholder.style == "plural":
            exact = [
                int(case.selector[1:])
                for case in placeholder.cases
                if re.fullmatch(r"=-?\d{1,15}", case.selector)
            ]
            firsts = (
                next((n for n in numbers if n not in exact), None)
                for numbers in plural_examples(locale).values()
            )
            values += sorted([*exact, *(number for number in firsts if number is not None)])
        elif placeholder.style:
            is_flag = isinstance(usual[placeholder.name], bool)
            values += (True, False) if is_flag else printable[placeholder.name].values
        samples += [usual | {placeholder.name: value} for value in values]
    unique = {repr(sorted(sample.items())): sample for sample in samples or [usual]}
    return [*unique.values()][:_MOST_SAMPLES]


def preview(
    text: str,
    values: Mapping[str, Any],
    locale: str,
    printable: Mapping[str, Printable],
    text_of: Callable[[str], str],
    choose: Callable[[Alternatives], int] = lambda _: 0,
) -> str:
    """The text must pass Tier 1."""

    def label(name: str) -> str:
        if name not in values:
            return f"{{{name}}}"
        held = values[name] if type(values[name]) is tuple else [plain_value(values[name])]
        keys = printable[name].values
        return joined_list([((key := keys.get(value)) and text_of(key)) or value for value in held], locale)

    return render(text, values, label, locale, choose)
