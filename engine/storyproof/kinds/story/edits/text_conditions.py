"""The conditions inside texts, as in `{if gold > 9: rich|poor}`. They are stored as they were typed."""

from collections.abc import Callable, Container, Iterator

from storyproof.editing.references import Change, rewrite_texts
from storyproof.expressions.conditions import Condition
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import rewrite
from storyproof.packs.schema import PACKS, entries_of
from storyproof.text.placeholders import Alternatives, respell, template


def _parsed(test: str, dialect: Dialect) -> Condition | None:
    try:
        return parse_condition(test, dialect)[0]
    except TypingError:
        return None


def _readable(text: str, dialect: Dialect) -> list[tuple[Alternatives, Condition]]:
    parts = (part for part in template(text).alternatives if part.test) if "{if" in text else ()
    return [(part, condition) for part in parts if (condition := _parsed(part.test, dialect))]


def conditions_in(text: str, dialect: Dialect) -> list[Condition]:
    return [condition for _, condition in _readable(text, dialect)]


def braced_texts(content: Content) -> Iterator[tuple[str, str]]:
    """Gives the key and the words of each text and each translation that may have syntax in it."""
    yield from ((key, text) for key, text in content[STRINGS].items() if "{" in text)
    for table in map(entries_of, content[PACKS]):
        yield from ((key, entry.text) for key, entry in content[table].items() if "{" in entry.text)


def text_conditions(content: Content) -> Iterator[tuple[str, Condition]]:
    """Gives each condition of the texts and their translations, after the key of its text."""
    dialect = Vocabulary(content).dialect
    return ((key, found) for key, text in braced_texts(content) for found in conditions_in(text, dialect))


def follow_in_texts(
    before: Content,
    work: WorkingCopy,
    change: Change = lambda record: record,
    keys: Container[str] | None = None,
) -> None:
    """Passes the conditions of texts through `change`, once the declarations have been edited.

    A bare word is a value or a variable by what is declared. So a condition is also written anew if the
    edit would give the same words another meaning.
    """
    rewrite_texts(work, _following(Vocabulary(before).dialect, Vocabulary(work).dialect, change), keys)


def _following(old: Dialect, new: Dialect, change: Change) -> Callable[[str], str]:
    def follow(text: str) -> str:
        for part, condition in reversed(_readable(text, old)):
            if _parsed(part.test, new) != (meant := rewrite(condition, change)):
                text = respell(text, [part.span], print_condition(meant, new))
        return text

    return follow
