"""Names made from a writer's words, for use in conditions and placeholders."""

from storyproof.base.identifiers import slug
from storyproof.expressions.tokens import is_plain_word


def word_slug(words: str, fallback: str) -> str:
    """A slug that can stand alone in a condition or a placeholder."""
    name = slug(words, fallback)
    return name if is_plain_word(name) else f"{fallback}_{name}"
