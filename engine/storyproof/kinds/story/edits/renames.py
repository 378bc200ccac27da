"""Renaming something everywhere it is used, in one patch."""

from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import LONGEST_SLUG, slug, unique
from storyproof.base.wording import quoted
from storyproof.editing.migrations import note_renames
from storyproof.editing.playtests import follow_rename
from storyproof.editing.references import move_entry, move_record, rewrite_records, rewrite_texts
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.evaluation import compare
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.nodes import put_title
from storyproof.kinds.story.schema import (
    ACHIEVEMENTS,
    CAST,
    NODES,
    SCOPES,
    STORY,
    VARIABLES,
    EndingNode,
    Variable,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import NOTES, POSITIONS, node_title
from storyproof.model.field_metadata import values_for
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record
from storyproof.packs.schema import tables_with_keys_of
from storyproof.text.placeholders import rename_placeholder, rename_selector
from storyproof.validation.mentions import spellings


def rename_node(content: Content, old: str, title: str) -> Patch:
    """Sets a node's title, and gives the node an id made from that title."""
    title = " ".join(title.split())
    if not title:
        raise EditError("A node needs a name.")
    if title == node_title(content, old):
        return Patch()
    new = slug(title, "scene")
    if new != old and new in content[NODES]:
        if len(title) <= LONGEST_SLUG and slug(title, ""):
            raise EditError(f"There is already a node called {quoted(node_title(content, new))}.")
        new = unique(new, content[NODES])
    work = WorkingCopy(content)
    if new != old:
        _move(work, NODES.place(old), new)
        for table in (POSITIONS, NOTES):
            move_entry(work, table.place(old), new)
        _note_rename(work, "node", old, new)
    put_title(work, new, title)
    return work.patch()


def rename_variable(content: Content, old: str, new: str) -> Patch:
    if new == old:
        return Patch()
    check_variable_name(content, new)
    work = WorkingCopy(content)
    _move(work, VARIABLES.place(old), new)
    rewrite_texts(work, lambda text: rename_placeholder(text, old, new))
    _note_rename(work, "variable", old, new)
    return work.patch()


def check_variable_name(content: Content, name: str) -> None:
    if not is_plain_word(name) or name in ("turn", "ending"):
        raise EditError(
            "A variable's name is one word of letters, digits and _, starting with a letter, "
            "and not a word that conditions use, such as “and” or “turn”."
        )
    if name in content[VARIABLES]:
        raise EditError(f"There is already a variable called {quoted(name)}.")


def rename_value(content: Content, name: str, old: str, new: str) -> Patch:
    """Renames one value of an enum variable."""
    if new == old:
        return Patch()
    values = content[VARIABLES][name].values or ()
    check_value_name(values, new)
    work = WorkingCopy(content)

    def change(record: Record) -> Record:
        if changes := {field: new for field, value in values_for(record, name).items() if value == old}:
            return record.edited(**changes)
        return _with_compared_value(record, f"var.{name}", values, old, new)

    rewrite_records(work, spellings([name], SCOPES[VARIABLES.name]), change)
    rewrite_texts(work, lambda text: rename_selector(text, name, old, new))
    for table in tables_with_keys_of(work, VARIABLES.name):
        variable = work.at(place := Place(table, name))
        if isinstance(variable, Variable) and old in (variable.values or ()):
            check_value_name(variable.values or (), new)
            work.set(place, _with_value_renamed(variable, old, new))
    _note_rename(work, "value", old, new, name)
    return work.patch()


def _with_value_renamed(variable: Variable, old: str, new: str) -> Variable:
    changes: dict[str, Any] = {"values": _replaced(variable.values, old, new)}
    if variable.initial == old:
        changes["initial"] = new
    if variable.value_keys:
        changes["value_keys"] = {
            _replaced(value, old, new): key for value, key in variable.value_keys.items()
        }
    return variable.edited(**changes)


def check_value_name(values: tuple[str, ...], value: str) -> None:
    if not value or value != value.strip() or value == "other" or not set("{}\n").isdisjoint(value):
        raise EditError(
            "A value needs a name with no braces, and it cannot be “other”, which select keeps for itself."
        )
    if value in values:
        raise EditError(f"{quoted(value)} is already one of the values.")


def rename_ending(content: Content, node_id: str, new: str) -> Patch:
    """Conditions get the new name too, unless another node still has the old one."""
    if not new.strip():
        raise EditError("An ending needs a name.")
    work = WorkingCopy(content)
    place = NODES.place(node_id, "ending_id")
    old, endings = content.at(place), tuple(sorted(Vocabulary(content).endings))
    work.set(place, new)

    def change(record: Record) -> Record:
        return _with_compared_value(record, "ending", endings, old, new)

    if not any(isinstance(node, EndingNode) and node.ending_id == old for node in work[NODES].values()):
        rewrite_records(work, {"ending"}, change)
        _note_rename(work, "ending", old, new)
    return work.patch()


def rename_achievement(content: Content, index: int, new: str) -> Patch:
    achievements = content.one(STORY).achievements
    old = achievements[index].id
    if new == old:
        return Patch()
    if not new.strip() or any(achievement.id == new for achievement in achievements):
        raise EditError("An achievement needs an id that no other one has.")
    work = WorkingCopy(content)
    work.set(STORY.place("", "achievements", index, "id"), new)
    if not any(achievement.id == old for achievement in work.one(STORY).achievements):
        _move(work, Place(ACHIEVEMENTS, old), new)
        _note_rename(work, "achievement", old, new)
    return work.patch()


def rename_character(content: Content, old: str, new: str) -> Patch:
    work = WorkingCopy(content)
    _move(work, CAST.place(old), new)
    return work.patch()


def _note_rename(work: WorkingCopy, what: str, old: str, new: str, variable: str = "") -> None:
    """Updates the playtests, and notes the rename for the next release's migration."""
    follow_rename(work, what, old, new, variable)
    note_renames(work, what, {old: new}, variable)


def _move(work: WorkingCopy, place: Place, new: str) -> None:
    move_record(work, place, new, SCOPES[place.table])


def _replaced(value: Any, old: str, new: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_replaced(item, old, new) for item in value)
    return new if value == old else value


def _with_compared_value(record: Record, field: str, values: tuple[str, ...], old: str, new: str) -> Record:
    if not isinstance(record, Comparison) or record.field != field:
        return record
    if record.operator != "contains":
        value = _replaced(record.value, old, new)
        return record if value == record.value else record.edited(value=value)
    if compare(old, "contains", record.value) == compare(new, "contains", record.value):
        return record
    # The new name would change what this matches, so the matches are spelt out.
    matches = tuple(value for value in values if compare(value, "contains", record.value))
    return record.edited(operator="in", value=_replaced(matches, old, new))
