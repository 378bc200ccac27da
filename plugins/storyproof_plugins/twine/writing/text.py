"""A writer's text as SugarCube markup that shows it, and does nothing else."""

import re
from collections.abc import Callable
from functools import cache

from storyproof.expressions.parsing import parse_condition
from storyproof.kinds.story.schema import PHRASES, VARIABLES, Variable
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.text.emphasis import emphasis_runs
from storyproof.text.messages import message
from storyproof.text.placeholders import Alternatives, Part, Placeholder, plural_rule, template
from storyproof_plugins.twine.writing.code import Code, chain, joined, literal

# Marks that always mean something, those that do when doubled or at an edge, and those that start a line.
_MARKS = re.compile(
    r"""[&<>$_\\\[\]`\x00-\x09\x0b-\x1f\x7f\x85\u2028\u2029]
    | (?P<mark>[/'"@^~={}%-])(?=(?P=mark)|\Z) | /(?=[*%]) | [:?](?=\S) | ^[/'"@^~={}%*!\#|:;-]""",
    re.VERBOSE | re.MULTILINE,
)
_SLOT = "\ufffc"
_MOST_LISTED = 300


def escaped(text: str) -> str:
    return _MARKS.sub(lambda mark: f"&#{ord(mark[0])};", text).replace("\n", "<br>")


class Texts:
    def __init__(self, content: Content, locale: str, code: Code) -> None:
        self._strings, self._variables, self._phrases = content[STRINGS], content[VARIABLES], content[PHRASES]
        self._locale, self._code, self._dialect = locale, code, Vocabulary(content).dialect
        # Every passage is written twice, and a text's markup is the same both times.
        self.markup = cache(self._markup)

    def _markup(self, key: str) -> str:
        return self._parts(template(self._strings[key]).parts)

    def plain(self, key: str) -> str:
        return escaped(self._strings[key])

    def _parts(self, parts: list[Part]) -> str:
        slots = (
            self._placeholder(part) if isinstance(part, Placeholder) else self._alternatives(part)
            for part in parts
            if not isinstance(part, str)
        )
        text = "".join(part.replace(_SLOT, "") if isinstance(part, str) else _SLOT for part in parts)
        pieces = []
        for run in emphasis_runs(text):
            piece = re.sub(
                _SLOT, lambda _: next(slots), _SLOT.join(map(escaped, text[run.start : run.end].split(_SLOT)))
            )
            piece = f"<em>{piece}</em>" if run.italic else piece
            pieces.append(f"<strong>{piece}</strong>" if run.bold else piece)
        return "".join(pieces)

    def stat(self, name: str) -> str:
        if self._variables[name].type != "bool":
            return self.value(name)
        held = self._code.field(f"var.{name}")
        words = (
            (test, escaped(message(self._strings, code))) for test, code in (("true", "yes"), ("false", "no"))
        )
        return chain([(f"{held} is {test}", word) for test, word in words])

    def value(self, name: str) -> str:
        variable, held = self._variables[name], self._code.field(f"var.{name}")
        if variable.type in ("set", "text"):
            # Unlike `=`, this macro does not read what it prints as markup.
            return f'<<- {held}.join(", ")>>' if variable.type == "set" else f"<<- {held}>>"
        labels = {value: self._strings[key] for value, key in (variable.value_keys or {}).items()}
        values = variable.values or ()
        if not any(labels.values()) and all(escaped(value) == value for value in values):
            return f"<<= {held}>>"
        return chain(
            [(f"{held} is {literal(value)}", escaped(labels.get(value) or value)) for value in values]
        )

    def _alternatives(self, found: Alternatives) -> str:
        """A variation is always its first option."""
        options = [self._parts(option.parts) for option in found.options]
        if found.style != "if":
            return options[0]
        test = self._code.test(parse_condition(found.test, self._dialect)[0])
        return chain(list(zip((test, "true"), options, strict=False)))

    def _placeholder(self, placeholder: Placeholder) -> str:
        if placeholder.name not in self._variables:
            return self.markup(self._phrases[placeholder.name].text_key)
        if not placeholder.cases:
            return self.value(placeholder.name)
        variable, held = self._variables[placeholder.name], self._code.field(f"var.{placeholder.name}")
        arms = []
        for case in sorted(
            placeholder.cases, key=lambda case: (case.selector == "other", case.selector[0] != "=")
        ):
            if case.selector == "other":
                test = "true"
            elif placeholder.style == "select":
                test = f"{held} is {case.selector if variable.type == 'bool' else literal(case.selector)}"
            elif case.selector[0] == "=":
                test = f"{held} is {case.selector[1:]}"
            else:
                test = _plural_test(held, variable, plural_rule(self._locale), case.selector)
            arms.append((test, self._parts(case.parts)))
        return chain(arms)


def _plural_test(held: str, variable: Variable, rule: Callable[[int], str], form: str) -> str:
    """Past 100, a language's plural forms repeat with the last two digits."""
    low, high = variable.min, variable.max
    is_short = low is not None and high is not None and high - low <= _MOST_LISTED
    repeating = [] if is_short else [number for number in range(100) if rule(number + 100) == form]
    numbers = range(low, high + 1) if low is not None and high is not None and is_short else range(-99, 100)
    listed = f"{[number for number in numbers if rule(abs(number)) == form]}.includes({held})"
    if not repeating:
        return listed
    return joined(
        "or", [listed, f"Math.abs({held}) gte 100 and {repeating}.includes(Math.abs({held}) % 100)"]
    )
