"""A tester's conditions, for breakpoints and routes. They are no part of the story."""

from storyproof.expressions.compiling import compile_term
from storyproof.expressions.conditions import Condition, Term, is_dice, parts_of
from storyproof.expressions.printing import print_condition
from storyproof.expressions.term_types import term_problem
from storyproof.expressions.tree import Expr
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content


def compiled_test(content: Content, condition: Condition) -> Expr | None:
    """None if it no longer fits the story, as when its variable has been deleted."""
    vocabulary = Vocabulary(content)
    if any(is_dice(term) or term_problem(term, vocabulary) for term in terms_in(condition)):
        return None
    return compile_term(condition, StoryScope(content))


def spelt(content: Content, term: Term) -> str:
    return print_condition(term, Vocabulary(content).dialect)


def terms_in(term: Term) -> list[Term]:
    """The term and all that is inside it, parents first."""
    return [term, *(inner for part in parts_of(term) for inner in terms_in(part))]
