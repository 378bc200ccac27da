"""Bare words that were taken for values because they were typed before their variables were declared."""

from typing import Any

from storyproof.expressions.conditions import Comparison, Read, Relation, Value
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.text_conditions import follow_in_texts
from storyproof.kinds.story.schema import NODES, SCOPES, STORY, VARIABLES, Assign, Compute
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Table
from storyproof.model.field_metadata import FieldFinder
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record, rewrite
from storyproof.packs.schema import pack_records
from storyproof.validation.mentions import mentions, spellings

_TABLES: tuple[Table[Any], ...] = (NODES, VARIABLES, STORY)
_WORDS = FieldFinder(lambda cls: ("value",) if cls in (Assign, Comparison, Value) else ())


def with_words_reread(content: Content, patch: Patch, name: str, is_inferred: bool = False) -> Patch:
    """Adds to an edit of the variable `name`, so that `coins -= price` may be typed before either exists.

    A word is read again only where it is an error as a value, so no logic that works is changed. It must
    name a variable, unless the type of `name` was inferred: a type that is picked may not be the last one.
    """
    before = patch.apply(content)
    work, dialect = WorkingCopy(before), Vocabulary(before).dialect

    def change(record: Record) -> Record:
        return _reread(record, dialect, name, is_inferred)

    names = spellings([name], SCOPES[VARIABLES.name])
    own = ((table.place(key), record) for table in _TABLES for key, record in before[table].items())
    for place, record in (*own, *pack_records(before)):
        if mentions(record, names) or name in _WORDS.values(record):
            work.set(place, rewrite(record, change))
    follow_in_texts(before, work, change)
    return patch.then(work.patch())


def _reread(record: Record, dialect: Dialect, name: str, is_inferred: bool) -> Record:
    def variable(word: object, subject: str) -> Read | None:
        if not isinstance(word, str) or not is_plain_word(word) or record.flaws:
            return None
        field, found = word if word in dialect.bare_fields else f"var.{word}", dialect.type_of(subject)
        is_text = found is not None and found.name == "text"
        if f"var.{name}" not in (field, subject) or is_text or dialect.is_value(word, subject):
            return None
        return Read(field=field) if is_inferred or dialect.type_of(field) else None

    if type(record) is Assign and (read := variable(record.value, f"var.{record.var}")):
        return Compute(op="compute", var=record.var, sign="=", term=read)
    if type(record) is Compute and type(record.term) is Value:
        read = variable(record.term.value, f"var.{record.var}")
        return record.edited(term=read) if read else record
    if type(record) is Comparison and (read := variable(record.value, record.field)):
        if record.operator == "has_flag":
            return Relation(left=read, operator="in", right=Read(field=record.field))
        if record.operator in ("equals", "not_equals"):
            return Relation(left=Read(field=record.field), operator=record.operator, right=read)
    return record
