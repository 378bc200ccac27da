"""Renaming something everywhere it is used, in one patch."""

import re

from storyproof.base.errors import EditError
from storyproof.base.identifiers import LONGEST_SLUG, slug, unique
from storyproof.base.wording import quoted
from storyproof.editing.migrations import note_renames
from storyproof.editing.playtests import follow_rename
from storyproof.editing.references import (
    move_entry,
    move_record,
    renaming,
    rewrite_records,
    rewrite_texts,
)
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.bare_words import with_words_reread
from storyproof.kinds.story.edits.nodes import put_title
from storyproof.kinds.story.edits.text_conditions import follow_in_texts
from storyproof.kinds.story.edits.value_renames import (
    declared_with_value,
    sharing_value,
    with_compared_value,
    with_value_renamed,
)
from storyproof.kinds.story.schema import (
    ACHIEVEMENTS,
    CAST,
    COMMANDS,
    NODES,
    PHRASES,
    SCOPES,
    STORY,
    TAGS,
    VARIABLES,
    EndingNode,
    Tag,
    TagUse,
    Variable,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import NOTES, POSITIONS, node_title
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
        _follow_move(content, work, NODES.place(old), new)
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
    _follow_move(content, work, VARIABLES.place(old), new)
    rewrite_texts(work, lambda text: rename_placeholder(text, old, new))
    # No save holds a named value.
    if content.at(VARIABLES.place(old, "formula")) is None:
        _note_rename(work, "variable", old, new)
    # A variable that is added in Data gets its name by a rename, before any node uses it.
    patch = work.patch()
    return patch if patch.within(NODES) else with_words_reread(content, patch, new)


def check_variable_name(content: Content, name: str) -> None:
    if not is_plain_word(name) or name in ("turn", "ending"):
        raise EditError(
            "A variable's name is one word of letters, digits and _, starting with a letter, "
            "and not a word that conditions use, such as “and” or “turn”."
        )
    _check_not_printed(content, name)


def _check_not_printed(content: Content, name: str) -> None:
    """Variables and phrases share their names, because a text prints either as `{name}`."""
    if name in content[VARIABLES] or name in content[PHRASES]:
        noun = "variable" if name in content[VARIABLES] else "phrase"
        raise EditError(f"There is already a {noun} called {quoted(name)}.")


def rename_value(content: Content, name: str, old: str, new: str) -> Patch:
    """Renames a value of an enum or a member of a set, and in each variable that trades it with this one."""
    if new == old:
        return Patch()
    check_value_name(content[VARIABLES][name].values or (), new)
    work, names = WorkingCopy(content), sharing_value(content, name, old)
    if clash := next((other for other in names if new in (content[VARIABLES][other].values or ())), None):
        raise EditError(
            f"{quoted(clash)} shares {quoted(old)} with {quoted(name)}, and has {quoted(new)} already."
        )

    def change(record: Record) -> Record:
        for holder in names:
            record = with_value_renamed(record, holder, content[VARIABLES][holder].values or (), old, new)
        return record

    rewrite_records(work, spellings(names, SCOPES[VARIABLES.name]), change)
    for holder in names:
        _rename_declared_value(work, holder, old, new)
    follow_in_texts(content, work, change)
    return work.patch()


def _rename_declared_value(work: WorkingCopy, name: str, old: str, new: str) -> None:
    rewrite_texts(work, lambda text: rename_selector(text, name, old, new))
    for table in tables_with_keys_of(work, VARIABLES.name):
        variable = work.at(place := Place(table, name))
        if isinstance(variable, Variable) and old in (variable.values or ()):
            check_value_name(variable.values or (), new)
            work.set(place, declared_with_value(variable, old, new))
    if work[VARIABLES][name].formula is None:
        _note_rename(work, "value", old, new, name)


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
        return with_compared_value(record, "ending", endings, old, new)

    if not any(isinstance(node, EndingNode) and node.ending_id == old for node in work[NODES].values()):
        rewrite_records(work, {"ending"}, change)
        follow_in_texts(content, work, change)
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
        _follow_move(content, work, Place(ACHIEVEMENTS, old), new)
        _note_rename(work, "achievement", old, new)
    return work.patch()


def rename_character(content: Content, old: str, new: str) -> Patch:
    """Changes the id by which lines name a character, and which a host game hears."""
    return _rename_entry(content, CAST.place(old), new, "character")


def rename_tag(content: Content, old: str, new: str) -> Patch:
    return _rename_entry(content, TAGS.place(old), new, "tag")


def rename_command(content: Content, old: str, new: str) -> Patch:
    return _rename_entry(content, COMMANDS.place(old), new, "command")


def rename_phrase(content: Content, old: str, new: str) -> Patch:
    if new == old:
        return Patch()
    _check_not_printed(content, new)
    work = WorkingCopy(content)
    work.apply(_rename_entry(content, PHRASES.place(old), new, "phrase"))
    if old not in content[VARIABLES]:
        rewrite_texts(work, lambda text: rename_placeholder(text, old, new))
    return work.patch()


def _rename_entry(content: Content, place: Place, new: str, noun: str) -> Patch:
    if new == place.key:
        return Patch()
    if not is_plain_word(new):
        raise EditError(
            f"A {noun} is known by one word of letters, digits and _, starting with a letter, "
            "and not by a word that conditions use, such as “and”."
        )
    if content.at(Place(place.table, new)) is not None:
        raise EditError(f"There is already a {noun} called {quoted(new)}.")
    work = WorkingCopy(content)
    _move(work, place, new)
    return work.patch()


def rename_tag_value(content: Content, name: str, old: str, new: str) -> Patch:
    if new == old:
        return Patch()
    check_tag_value(content[TAGS][name].values or (), new)
    work = WorkingCopy(content)

    def change(record: Record) -> Record:
        is_it = type(record) is TagUse and (record.tag, record.value) == (name, old)
        return record.edited(value=new) if is_it else record

    rewrite_records(work, {name}, change)
    for table in tables_with_keys_of(work, TAGS.name):
        if isinstance(tag := work.at(Place(table, name)), Tag) and old in (values := tag.values or ()):
            work.set(Place(table, name, ("values", values.index(old))), new)
    return work.patch()


def check_tag_value(values: tuple[str, ...], value: str) -> None:
    if not re.fullmatch(r"[^\s#]+", value):
        raise EditError("A tag's value is written with no spaces and no #, as in #music:organ.")
    if value in values:
        raise EditError(f"{quoted(value)} is already one of the values.")


def _note_rename(work: WorkingCopy, what: str, old: str, new: str, variable: str = "") -> None:
    """Updates the playtests, and notes the rename for the next release's migration."""
    follow_rename(work, what, old, new, variable)
    note_renames(work, what, {old: new}, variable)


def _move(work: WorkingCopy, place: Place, new: str) -> None:
    move_record(work, place, new, SCOPES[place.table])


def _follow_move(before: Content, work: WorkingCopy, place: Place, new: str) -> None:
    follow_in_texts(before, work, renaming(place.table, {place.key: new}, SCOPES[place.table]))
