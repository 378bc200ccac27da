"""A story's named values and phrases: which use which, and how large each is when written out."""

from collections.abc import Iterable, Mapping

from storyproof.expressions.conditions import fields_in
from storyproof.expressions.extents import Definitions, Extent, enclosing, term_extent
from storyproof.expressions.term_types import constant_value
from storyproof.kinds.story.schema import PHRASES, Variable
from storyproof.model.content import STRINGS, Content
from storyproof.text.placeholders import Alternatives, Part, branches, template


class Formulas(Definitions):
    """Its names are fields, such as `var.price`."""

    def __init__(self, variables: Mapping[str, Variable]) -> None:
        terms = {f"var.{name}": variable.formula for name, variable in variables.items() if variable.formula}
        super().__init__(
            {field: fields_in(term) for field, term in terms.items()},
            lambda field, known: term_extent(terms[field], known),
        )
        self.constants: dict[str, int] = {}
        for field in self.extents:
            if (value := constant_value(terms[field], self.constants.get)) is not None:
                self.constants[field] = value


def phrase_definitions(content: Content) -> Definitions:
    texts = {name: content[STRINGS].get(phrase.text_key, "") for name, phrase in content[PHRASES].items()}
    return Definitions(
        {name: [found.name for found in template(text).placeholders] for name, text in texts.items()},
        lambda name, known: text_extent(template(texts[name]).parts, known),
    )


def text_extent(parts: Iterable[Part], phrases: Mapping[str, Extent]) -> Extent:
    """Plain words count for nothing."""
    inner = []
    for part in parts:
        if isinstance(part, str):
            continue
        if isinstance(part, Alternatives) or part.name not in phrases:
            inner.append(text_extent([piece for form in branches(part) for piece in form.parts], phrases))
        else:
            inner.append(phrases[part.name])
    return enclosing(inner)
