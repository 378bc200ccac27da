"""Adds and changes variables, achievements and characters."""

import re

from storyproof.base.errors import EditError
from storyproof.base.identifiers import slug, unique
from storyproof.base.wording import humanized
from storyproof.editing.fields import append
from storyproof.editing.references import renaming, rewrite_records
from storyproof.editing.texts import add_text, drop_unused_texts
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.value_types import TypeName
from storyproof.kinds.story.checks.variables import plain_start
from storyproof.kinds.story.edits.bare_words import with_words_reread
from storyproof.kinds.story.edits.inference import UNSET, inferred_variable, variable_like
from storyproof.kinds.story.edits.named_values import retype_named_values
from storyproof.kinds.story.edits.renames import check_value_name, rename_achievement, rename_character
from storyproof.kinds.story.edits.text_conditions import follow_in_texts
from storyproof.kinds.story.places import achievement_name, character_name
from storyproof.kinds.story.schema import CAST, PHRASES, STORY, VARIABLES, Achievement, Character, Variable
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Scalar
from storyproof.model.text_keys import text_keys
from storyproof.packs.schema import tables_with_keys_of
from storyproof.text.names import word_slug

NEW_ACHIEVEMENT, NEW_CHARACTER = "New achievement", "New character"
# The ids that characters get before they have a name to make one from.
_NAMELESS = re.compile(r"(new_)?character(_[0-9]+)?")


def add_variable(content: Content, name: str, like: Scalar) -> Patch:
    """Declares a variable that can hold the value `like`."""
    work = WorkingCopy(content)
    work.put(VARIABLES, unique(name, {*content[VARIABLES], *content[PHRASES]}), variable_like(like))
    follow_in_texts(content, work)
    return work.patch()


def declare_variable(content: Content, name: str) -> Patch:
    """Declares a variable that the story already uses, with a type that suits those uses."""
    work = WorkingCopy(content)
    work.put(VARIABLES, name, inferred_variable(content, name))
    retype_named_values(work)
    return with_words_reread(content, work.patch(), name, is_inferred=True)


def set_variable_type(content: Content, name: str, type_name: TypeName) -> Patch:
    old = content[VARIABLES][name]
    if old.type == type_name and not old.lacks("type"):
        return Patch()
    new = old.edited(type=type_name)
    if type_name != "int":
        new = new.edited(min=None, max=None)
    new = (
        new.edited(values=new.values or (UNSET,))
        if type_name == "enum"
        else new.edited(values=new.values or ())
        if type_name == "set"
        else new.edited(values=None, value_keys=None)
    )
    if not new.value_type.accepts(new.initial) or (old.type, type_name) == ("enum", "text"):
        new = new.edited(initial=plain_start(new))
    return with_words_reread(content, _replace_variable(content, name, new), name)


def set_visible(content: Content, name: str, visible: bool) -> Patch:
    work = WorkingCopy(content)
    work.set(VARIABLES.place(name, "visible"), visible or None)
    if visible and content[VARIABLES][name].label_key is None:
        work.set(
            VARIABLES.place(name, "label_key"), add_text(work, "variable", name, "label", humanized(name))
        )
    return work.patch()


def add_value(content: Content, name: str, value: str) -> Patch:
    variable = content[VARIABLES][name]
    check_value_name(variable.values or (), value)
    work = WorkingCopy(content)
    work.put(VARIABLES, name, variable.edited(values=(*(variable.values or ()), value)))
    retype_named_values(work)
    follow_in_texts(content, work)
    return work.patch()


def remove_value(content: Content, name: str, index: int) -> Patch:
    old = content[VARIABLES][name]
    values = tuple(value for place, value in enumerate(old.values or ()) if place != index)
    labels = {value: key for value, key in (old.value_keys or {}).items() if value in values}
    new = old.edited(values=values, value_keys=labels or None)
    if isinstance(old.initial, tuple):
        new = new.edited(initial=tuple(member for member in old.initial if member in values))
    elif old.initial not in values:
        new = new.edited(initial=plain_start(new))
    return _replace_variable(content, name, new)


def _replace_variable(content: Content, name: str, new: Variable) -> Patch:
    work = WorkingCopy(content)
    work.put(VARIABLES, name, new)
    dropped = {key for _, key in text_keys(content[VARIABLES][name])} - {key for _, key in text_keys(new)}
    drop_unused_texts(work, dropped)
    retype_named_values(work)
    return work.patch()


def add_achievement(content: Content, name: str) -> Patch:
    """Adds an achievement that any ending unlocks."""
    work = WorkingCopy(content)
    new_id = unique(
        slug(name, "achievement"), {achievement.id for achievement in content.one(STORY).achievements}
    )
    achievement = Achievement(
        id=new_id,
        name_key=add_text(work, "achievement", new_id, "name", name),
        description_key=add_text(work, "achievement", new_id, "description", ""),
        condition=Comparison(field="ending", operator="not_equals"),
        hidden=False,
    )
    append(work, STORY.place("", "achievements"), achievement)
    return work.patch()


def adopt_achievement_name(content: Content, index: int) -> Patch:
    """Replaces a new achievement's default id with one made from the first name it is given."""
    achievements = content.one(STORY).achievements
    wanted = slug(achievement_name(content, achievements[index]), "achievement")
    default_id = slug(NEW_ACHIEVEMENT, "")
    if not achievements[index].id.startswith(default_id) or wanted == default_id:
        return Patch()
    return rename_achievement(
        content, index, unique(wanted, {achievement.id for achievement in achievements})
    )


def add_character(content: Content, name: str, character_id: str | None = None) -> Patch:
    work = WorkingCopy(content)
    new_id = unique(character_id or word_slug(name, "character"), content[CAST])
    work.put(CAST, new_id, Character(name_key=add_text(work, "cast", new_id, "name", name)))
    return work.patch()


def adopt_character_name(content: Content, character_id: str) -> Patch:
    """Replaces a new character's default id with one made from the first name that they are given."""
    if character_id not in content[CAST] or not _NAMELESS.fullmatch(character_id):
        return Patch()
    wanted = word_slug(character_name(content, character_id), "character")
    if _NAMELESS.fullmatch(wanted):
        return Patch()
    return rename_character(content, character_id, unique(wanted, content[CAST]))


def merge_characters(content: Content, gone: str, kept: str) -> Patch:
    """Gives all the lines of `gone` to `kept`, and removes `gone`."""
    if gone == kept or not {gone, kept} <= content[CAST].keys():
        raise EditError("Pick two different characters to merge.")
    work = WorkingCopy(content)
    rewrite_records(work, {gone}, renaming(CAST.name, {gone: kept}, ()))
    for place in (Place(table, gone) for table in tables_with_keys_of(work, CAST.name)):
        if work.at(place) is not None:
            work.set(place, None)
    drop_unused_texts(work, [content[CAST][gone].name_key])
    return work.patch()


def set_speaker(content: Content, place: Place, name: str) -> Patch:
    """A new name adds a character. An empty name leaves the passage to the narrator."""
    work = WorkingCopy(content)
    named = [
        key for key in sorted(content[CAST]) if character_name(content, key).casefold() == name.casefold()
    ]
    if name and not named:
        work.apply(added := add_character(content, name))
        named = [added.within(CAST)[0].key]
    work.set(place, named[0] if name else None)
    return work.patch()
