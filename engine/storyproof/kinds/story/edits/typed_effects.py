"""Reading the effects that a writer has typed."""

from storyproof.editing.completion import ParsedInput, term_underlines, underline, with_first_problem
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.schema import Assign
from storyproof.kinds.story.syntax import parse_effects_with_terms
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.record_json import read_record


def read_effects(content: Content, text: str) -> ParsedInput:
    vocabulary = Vocabulary(content)
    try:
        effects, terms = parse_effects_with_terms(text, vocabulary.dialect)
    except TypingError as error:
        return ParsedInput(False, (read_record((Assign,), text),), str(error), error.span)
    underlines = [
        *term_underlines(terms, vocabulary, None),
        *(
            underline(problem, spot)
            for effect, spot in effects
            if (problem := vocabulary.effect_problem(effect))
        ),
    ]
    # Of a term and the effect around it, the term ends first, and says more exactly what is wrong.
    underlines.sort(key=lambda found: found[1][1])
    return with_first_problem(tuple(effect for effect, _ in effects) or None, underlines)
