"""Where a story uses a variable, a phrase, a tag, a command or a character."""

from collections.abc import Iterator
from typing import Any

from storyproof.base.wording import quoted
from storyproof.editing.references import Use, find_uses, referenced_keys
from storyproof.expressions.conditions import Term
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.edits.text_conditions import braced_texts, text_conditions
from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import (
    CAST,
    COMMANDS,
    EFFECT_CLASSES,
    NODES,
    PHRASES,
    SCOPES,
    STORY,
    TAGS,
    VARIABLES,
    AskStep,
    CommandStep,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.records import Record, record_classes
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.text.placeholders import template
from storyproof.validation.mentions import mentions, spellings

_TERM_CLASSES = frozenset(record_classes(Term))
_LOGIC_CLASSES = EFFECT_CLASSES | _TERM_CLASSES | {CommandStep}


def variable_uses(content: Content, name: str) -> list[Use]:
    """Lists changes first, because a writer looks for them when a value is wrong."""
    return uses_of(content, VARIABLES.place(name))


def phrase_uses(content: Content, name: str) -> list[Use]:
    return uses_of(content, PHRASES.place(name))


def tag_uses(content: Content, name: str) -> list[Use]:
    return uses_of(content, TAGS.place(name))


def command_uses(content: Content, name: str) -> list[Use]:
    return uses_of(content, COMMANDS.place(name))


def character_uses(content: Content, name: str) -> list[Use]:
    return uses_of(content, CAST.place(name))


def uses_of(content: Content, target: Place) -> list[Use]:
    """A use in a translation is listed at the place of its text."""
    scopes = SCOPES[target.table]
    names, printing = spellings([target.key], scopes), _texts_printing(content, target)
    testing = {
        key
        for key, condition in (text_conditions(content) if scopes else ())
        if target.key in referenced_keys(condition, target.table, scopes)
    }
    records = [entry for entry in _records(content) if printing or testing or mentions(entry[1], names)]
    uses = [_widened(content, use) for use in find_uses(records, target, scopes, printing)]
    for entry, record in records if testing else ():
        uses += [Use("Reads", entry.at(*path)) for path, key in TEXT_FIELDS.located(record) if key in testing]
    return sorted(dict.fromkeys(uses), key=lambda use: use.verb)


def _records(content: Content) -> Iterator[tuple[Place, Record]]:
    for table in (STORY.name, VARIABLES.name, PHRASES.name, NODES.name):
        yield from (
            (Place(table, key), record) for key, record in sorted(content.tables.get(table, {}).items())
        )


def _texts_printing(content: Content, target: Place) -> set[str]:
    # Of a variable and a phrase that have one name, a text prints the variable.
    is_phrase = target.table == PHRASES.name and target.key not in content[VARIABLES]
    return {
        key
        for key, text in (braced_texts(content) if is_phrase or target.table == VARIABLES.name else ())
        if target.key in text and any(part.name == target.key for part in template(text).placeholders)
    }


def _widened(content: Content, use: Use) -> Use:
    """Points a use at its whole effect or condition, because a part of a condition may say the opposite."""
    table, key, path = use.place.table, use.place.key, use.place.path
    value = content.tables[table][key]
    for depth, step in enumerate(path[:-1], 1):
        value = value[step] if isinstance(step, int) else getattr(value, step)
        if type(value) in _LOGIC_CLASSES:
            return Use(use.verb, Place(table, key, path[:depth]))
    return use


def use_words(content: Content, use: Use) -> str:
    place, value = use.place, content.at(use.place)
    if isinstance(value, Record):
        return _logic_words(value, Vocabulary(content).dialect)
    if use.verb == "Prints":
        return text_preview(content, value)
    if str(place.path[-1]).endswith("_key"):
        return " ".join(content[STRINGS].get(value, "")[:240].split())
    if "parameters" in place.path:
        return "Each call sets it"
    holder = content.at(Place(place.table, place.key, place.path[: -3 if place.path[-1] == "tag" else -1]))
    words = text_preview(content, getattr(holder, "text_key", ""))
    return f"The answer to {quoted(words)}" if type(holder) is AskStep else words


def _logic_words(record: Any, dialect: Dialect) -> str:
    if type(record) is CommandStep:
        return f"{record.command}({', '.join(print_condition(arg, dialect) for arg in record.args or ())})"
    return (
        print_condition(record, dialect)
        if type(record) in _TERM_CLASSES
        else print_effects((record,), dialect)
    )
