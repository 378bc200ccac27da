"""A text as pieces that a translator can fill in without seeing the braces of its forms and options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from storyproof.text.languages import plural_examples
from storyproof.text.lines import Printable
from storyproof.text.placeholders import ALTERNATIVES, Alternatives, Placeholder, as_option, template

# Stands for a condition that is not typed yet. It cannot be played, so the line says that it is missing.
NO_CONDITION = "…"


@dataclass
class Forms:
    name: str
    style: str
    # By selector. None is a form that the text does not have yet. Inner plurals stay as they are typed.
    cases: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Options:
    """A variation, or conditional words, which have an option for when they hold and one for when not."""

    style: str
    texts: list[str]
    test: str = ""


Piece = str | Forms | Options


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
        elif isinstance(part, Alternatives):
            texts = [text[slice(*option.body)] for option in part.options]
            texts += [""] * (part.style == "if" and len(texts) == 1)
            pieces += [text[position : part.options[0].span[0]], Options(part.style, texts, part.test)]
            position = part.options[-1].body[1] + 1
    return [*pieces, text[position:]]


def join_forms(pieces: list[Piece]) -> str:
    return "".join(
        piece if isinstance(piece, str) else _joined(piece) if isinstance(piece, Forms) else _spelled(piece)
        for piece in pieces
    )


def _spelled(options: Options) -> str:
    if not any(options.texts):
        return ""
    body = "|".join(map(as_option, options.texts))
    if options.style != "if":
        return f"{{{options.style}: {body}}}"
    test = options.test.strip()
    head = ALTERNATIVES.match(f"{{if {test}:")
    if not head or head[2] != test:
        # One of these signs would end the condition early, and the boxes would fall apart.
        test = re.sub('[:{}"]', "", test).strip() or NO_CONDITION
    return f"{{if {test}: {body if options.texts[1] else body[:-1]}}}"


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
    """The source's forms and options with no words in them, and none of its language's own plural forms."""

    def blank(piece: Piece) -> Piece:
        if isinstance(piece, Forms):
            kept = (key for key in piece.cases if piece.style == "select" or key[0] == "=")
            return Forms(piece.name, piece.style, dict.fromkeys(kept))
        return "" if isinstance(piece, str) else Options(piece.style, [""] * len(piece.texts), piece.test)

    return list(map(blank, split_forms(source)))


def forms_of(text: str, name: str, locale: str, variables: Mapping[str, Printable]) -> Forms:
    """The text, once for each form of a variable."""
    style = "select" if variables[name].values else "plural"
    body = text.replace(f"{{{name}}}", "#") if style == "plural" else text
    return Forms(name, style, dict.fromkeys(variables[name].values or plural_examples(locale), body))


def in_forms(text: str, name: str, locale: str, variables: Mapping[str, Printable]) -> str:
    return _joined(forms_of(text, name, locale, variables))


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
