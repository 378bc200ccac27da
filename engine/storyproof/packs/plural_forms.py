"""A text as pieces that a translator can fill in without seeing the braces of a plural or a select."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from storyproof.text.languages import plural_examples
from storyproof.text.lines import Printable
from storyproof.text.placeholders import Placeholder, plain_value, render, template

_MOST_SAMPLES = 8


@dataclass
class Forms:
    name: str
    style: str
    # By selector. None is a form that the text does not have yet. Inner plurals stay as they are typed.
    cases: dict[str, str | None] = field(default_factory=dict)


Piece = str | Forms


def split_forms(text: str) -> list[Piece]:
    """Plain text and forms in turn, starting and ending with plain text."""
    pieces: list[Piece] = []
    position = 0
    for part in template(text).parts if "{" in text else ():
        if isinstance(part, Placeholder) and part.cases:
            cases: dict[str, str | None] = {case.selector: text[slice(*case.body)] for case in part.cases}
            if len(cases) < len(part.cases):
                return [text]
            pieces += [
                text[position : text.rindex("{", 0, part.span[0])],
                Forms(part.name, part.style, cases),
            ]
            position = text.index("}", part.cases[-1].body[1] + 1) + 1
    return [*pieces, text[position:]]


def join_forms(pieces: list[Piece]) -> str:
    return "".join(piece if isinstance(piece, str) else _joined(piece) for piece in pieces)


def _joined(forms: Forms) -> str:
    cases = {selector: text for selector, text in forms.cases.items() if text is not None}
    if not cases:
        return ""
    if "other" not in cases and forms.style == "plural":
        # The engine needs it, even in a language where no whole number takes it.
        cases["other"] = "" if "other" in forms.cases else [*cases.values()][-1]
    return f"{{{forms.name}, {forms.style}, {' '.join(f'{key} {{{text}}}' for key, text in cases.items())}}}"


def with_all_forms(forms: Forms, locale: str, printable: Mapping[str, Printable]) -> Forms:
    """With a place for each form that the language or the variable has."""
    if forms.style == "plural":
        wanted = [*(case for case in forms.cases if case.startswith("=")), *plural_examples(locale)]
    else:
        wanted = [*(printable[forms.name].values if forms.name in printable else ()), "other"]
    order = sorted(dict.fromkeys([*wanted, *forms.cases]), key=lambda form: form == "other")
    written = [text for form in order if (text := forms.cases.get(form)) is not None]
    # It was only a copy of the last form, and will be made again.
    spare = (
        forms.style == "plural" and "other" not in wanted and written[-2:] == [forms.cases.get("other")] * 2
    )
    return Forms(
        forms.name,
        forms.style,
        {form: forms.cases.get(form) for form in order if not (spare and form == "other")},
    )


def blank_like(source: str) -> list[Piece]:
    """The source's plurals and selects with no words in them, and none of its language's own forms."""
    return [
        Forms(
            piece.name,
            piece.style,
            {key: None for key in piece.cases if piece.style == "select" or key[0] == "="},
        )
        if isinstance(piece, Forms)
        else ""
        for piece in split_forms(source)
    ]


def in_forms(text: str, name: str, locale: str, printable: Mapping[str, Printable]) -> str:
    """The whole text, once for each form of a variable."""
    style = "select" if printable[name].values else "plural"
    body = text.replace(f"{{{name}}}", "#") if style == "plural" else text
    selectors = printable[name].values or plural_examples(locale)
    return _joined(Forms(name, style, dict.fromkeys(selectors, body)))


def form_label(forms: Forms, selector: str, locale: str) -> str:
    if selector.startswith("=") and forms.style == "plural":
        return f"Exactly {selector[1:]}"
    if forms.style == "select":
        return "Otherwise" if selector == "other" else selector
    numbers = [
        example for example in plural_examples(locale).get(selector, ()) if f"={example}" not in forms.cases
    ]
    examples = ", ".join(map(str, numbers[:3])) + "…" * (len(numbers) > 3)
    return f"{selector.title()} ({examples or 'not used'})"


def placeholders_in(text: str) -> list[str]:
    """Gives the placeholders as they would be typed, in the text's order."""
    names = [placeholder.name for placeholder in template(text).placeholders if placeholder.style != "select"]
    return [f"{{{name}}}" for name in dict.fromkeys(names)]


def sample_values(text: str, locale: str, printable: Mapping[str, Printable]) -> list[dict[str, Any]]:
    """Enough to show each form once. Each has the variables that the text names."""
    placeholders = [
        placeholder for placeholder in template(text).placeholders if placeholder.name in printable
    ]
    usual = {placeholder.name: printable[placeholder.name].initial for placeholder in placeholders}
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
) -> str:
    """The text must pass Tier 1."""

    def label(name: str) -> str:
        key = printable[name].values.get(plain_value(values[name]))
        return (key and text_of(key)) or plain_value(values[name])

    return render(text, values, label, locale)
