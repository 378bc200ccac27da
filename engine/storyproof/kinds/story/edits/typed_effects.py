"""Reading the effects that a writer has typed."""

from storyproof.editing.completion import ParsedInput, with_first_problem
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.schema import Assign
from storyproof.kinds.story.syntax import parse_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.record_json import read_record


def read_effects(content: Content, text: str) -> ParsedInput:
    try:
        spots = parse_effects(text)
    except TypingError as error:
        return ParsedInput(False, (read_record((Assign,), text),), str(error), error.span)
    vocabulary = Vocabulary(content)
    effects = tuple(effect for effect, _ in spots) or None
    return with_first_problem(effects, ((vocabulary.effect_problem(effect), spot) for effect, spot in spots))
