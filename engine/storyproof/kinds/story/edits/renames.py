"""Renaming something everywhere it is used, in one patch."""

from collections.abc import Callable
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import LONGEST_SLUG, slug, unique
from storyproof.base.wording import quoted
from storyproof.editing.migrations import note_renames
from storyproof.editing.playtests import follow_rename
from storyproof.expressions.conditions import Comparison, compare
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.nodes import put_title
from storyproof.kinds.story.mentions import fields_in, variables_in
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    STORY,
    VARIABLES,
    Adjust,
    Assign,
    EndingNode,
    Node,
    Passage,
    Story,
    Variable,
    ways,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import NOTES, POSITIONS, node_title
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record, rewrite
from storyproof.model.text_keys import entries
from storyproof.packs.edits import rewrite_entries
from storyproof.packs.schema import pack_records, tables_with_keys_of
from storyproof.text.placeholders import rename_placeholder, rename_selector


def rename_node(content: Content, old: str, title: str) -> Patch:
    """The id follows the title."""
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

    def change(record: Record) -> Record:
        if getattr(record, "goto", None) == old:
            return record.edited(goto=new)
        if isinstance(record, Story) and record.start_node_id == old:
            return record.edited(start_node_id=new)
        return _with_field(record, f"visited.{old}", f"visited.{new}")

    def mentions(node: Node) -> bool:
        return old in [way.goto for way in ways(node)] or f"visited.{old}" in fields_in(node)

    if new != old:
        _rewrite_records(work, change, mentions)
        for table in (NODES.name, POSITIONS.name, NOTES.name):
            _move(work, table, old, new)
        _follow(work, "node", old, new)
    put_title(work, new, title)
    return work.patch()


def rename_variable(content: Content, old: str, new: str) -> Patch:
    if new == old:
        return Patch()
    check_variable_name(content, new)
    work = WorkingCopy(content)

    def change(record: Record) -> Record:
        if isinstance(record, Assign | Adjust) and record.var == old:
            return record.edited(var=new)
        return _with_field(record, f"var.{old}", f"var.{new}")

    _rewrite_records(work, change, lambda node: old in variables_in(node))
    _rewrite_texts(work, lambda text: rename_placeholder(text, old, new))
    _move(work, VARIABLES.name, old, new)
    _follow(work, "variable", old, new)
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
    """One value of an enum variable."""
    if new == old:
        return Patch()
    values = content[VARIABLES][name].values or ()
    check_value_name(values, new)
    work = WorkingCopy(content)

    def change(record: Record) -> Record:
        if isinstance(record, Assign) and (record.var, record.value) == (name, old):
            return record.edited(value=new)
        return _with_compared_value(record, f"var.{name}", values, old, new)

    _rewrite_records(work, change, lambda node: name in variables_in(node))
    _rewrite_texts(work, lambda text: rename_selector(text, name, old, new))
    for table in tables_with_keys_of(work, VARIABLES.name):
        variable = work.at(place := Place(table, name))
        if isinstance(variable, Variable) and old in (variable.values or ()):
            check_value_name(variable.values or (), new)
            work.set(place, _with_value_renamed(variable, old, new))
    _follow(work, "value", old, new, name)
    return work.patch()


def _with_value_renamed(variable: Variable, old: str, new: str) -> Variable:
    changes: dict[str, Any] = {"values": _swapped(variable.values, old, new)}
    if variable.initial == old:
        changes["initial"] = new
    if variable.value_keys:
        changes["value_keys"] = {_swapped(value, old, new): key for value, key in variable.value_keys.items()}
    return variable.edited(**changes)


def check_value_name(values: tuple[str, ...], value: str) -> None:
    if not value or value != value.strip() or value == "other" or not set("{}\n").isdisjoint(value):
        raise EditError(
            "A value needs a name with no braces, and it cannot be “other”, which select keeps for itself."
        )
    if value in values:
        raise EditError(f"{quoted(value)} is already one of the values.")


def rename_ending(content: Content, node_id: str, new: str) -> Patch:
    """Conditions follow, unless another node still gives the old ending."""
    if not new.strip():
        raise EditError("An ending needs a name.")
    work = WorkingCopy(content)
    place = NODES.place(node_id, "ending_id")
    old, endings = content.at(place), tuple(sorted(Vocabulary(content).endings))
    work.set(place, new)

    def change(record: Record) -> Record:
        return _with_compared_value(record, "ending", endings, old, new)

    if not any(isinstance(node, EndingNode) and node.ending_id == old for node in work[NODES].values()):
        _rewrite_records(work, change)
        _follow(work, "ending", old, new)
    return work.patch()


def rename_achievement(content: Content, index: int, new: str) -> Patch:
    achievements = content.one(STORY).achievements
    old = achievements[index].id
    if new == old:
        return Patch()
    if not new.strip() or any(each.id == new for each in achievements):
        raise EditError("An achievement needs an id that no other one has.")
    work = WorkingCopy(content)
    work.set(STORY.place("", "achievements", index, "id"), new)
    if not any(each.id == old for each in work.one(STORY).achievements):
        _move(work, "achievements", old, new)
        _rewrite_records(work, lambda record: _with_field(record, f"achieved.{old}", f"achieved.{new}"))
        _follow(work, "achievement", old, new)
    return work.patch()


def rename_character(content: Content, old: str, new: str) -> Patch:
    work = WorkingCopy(content)

    def change(record: Record) -> Record:
        return record.edited(speaker=new) if isinstance(record, Passage) and record.speaker == old else record

    _rewrite_records(work, change)
    _move(work, CAST.name, old, new)
    return work.patch()


def _follow(work: WorkingCopy, what: str, old: str, new: str, variable: str = "") -> None:
    follow_rename(work, what, old, new, variable)
    note_renames(work, what, {old: new}, variable)


def _rewrite_records(
    work: WorkingCopy, change: Callable[[Record], Record], concerns: Callable[[Node], bool] = lambda _: True
) -> None:
    """`concerns` spares the nodes that a glance shows to be untouched."""
    nodes = [(NODES.place(key), node) for key, node in work[NODES].items() if concerns(node)]
    others = entries(Content({name: table for name, table in work.tables.items() if name != NODES.name}))
    for place, record in [*nodes, *others, *pack_records(work)]:
        if (changed := rewrite(record, change)) is not record:
            work.set(place, changed)


def _rewrite_texts(work: WorkingCopy, change: Callable[[str], str]) -> None:
    templates = ((key, text) for key, text in work[STRINGS].items() if "{" in text)
    work.put_all(STRINGS, {key: new for key, text in templates if (new := change(text)) != text})
    rewrite_entries(work, change)


def _move(work: WorkingCopy, table: str, old: str, new: str) -> None:
    for name in tables_with_keys_of(work, table):
        if (value := work.at(Place(name, old))) is not None:
            work.set(Place(name, old), None)
            work.set(Place(name, new), value.edited(id=new) if hasattr(value, "id") else value)


def _swapped(value: Any, old: str, new: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_swapped(item, old, new) for item in value)
    return new if value == old else value


def _with_field(record: Record, old: str, new: str) -> Record:
    return record.edited(field=new) if type(record) is Comparison and record.field == old else record


def _with_compared_value(record: Record, field: str, values: tuple[str, ...], old: str, new: str) -> Record:
    if not isinstance(record, Comparison) or record.field != field:
        return record
    if record.operator != "contains":
        value = _swapped(record.value, old, new)
        return record if value == record.value else record.edited(value=value)
    if compare(old, "contains", record.value) == compare(new, "contains", record.value):
        return record
    # The new name would change what this matches, so the matches are spelt out.
    matches = tuple(value for value in values if compare(value, "contains", record.value))
    return record.edited(operator="in", value=_swapped(matches, old, new))
