"""Adds and changes variables, achievements and characters."""

from storyproof.base.identifiers import slug, unique
from storyproof.base.wording import humanized
from storyproof.editing.fields import append, set_field
from storyproof.editing.texts import add_text, drop_unused_texts
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.value_types import TypeName
from storyproof.kinds.story.checks.variables import plain_start
from storyproof.kinds.story.edits.inference import UNSET, inferred_variable, variable_like
from storyproof.kinds.story.edits.renames import check_value_name, rename_achievement
from storyproof.kinds.story.places import achievement_name, character_name
from storyproof.kinds.story.schema import CAST, STORY, VARIABLES, Achievement, Character, Variable
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Scalar
from storyproof.model.text_keys import text_keys

NEW_ACHIEVEMENT = "New achievement"


def add_variable(content: Content, name: str, like: Scalar) -> Patch:
    """Declares a variable that can hold the value `like`."""
    return set_field(content, VARIABLES.place(unique(name, content[VARIABLES])), variable_like(like))


def declare_variable(content: Content, name: str) -> Patch:
    """Declares a variable that the story already uses, with a type that suits those uses."""
    return set_field(content, VARIABLES.place(name), inferred_variable(content, name))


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
        else new.edited(values=None, value_keys=None)
    )
    if not new.value_type.accepts(new.initial):
        new = new.edited(initial=plain_start(new))
    return _replace_variable(content, name, new)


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
    return _replace_variable(content, name, variable.edited(values=(*(variable.values or ()), value)))


def remove_value(content: Content, name: str, index: int) -> Patch:
    old = content[VARIABLES][name]
    values = tuple(value for place, value in enumerate(old.values or ()) if place != index)
    labels = {value: key for value, key in (old.value_keys or {}).items() if value in values}
    new = old.edited(values=values, value_keys=labels or None)
    return _replace_variable(
        content, name, new if old.initial in values else new.edited(initial=plain_start(new))
    )


def _replace_variable(content: Content, name: str, new: Variable) -> Patch:
    work = WorkingCopy(content)
    work.put(VARIABLES, name, new)
    dropped = {key for _, key in text_keys(content[VARIABLES][name])} - {key for _, key in text_keys(new)}
    drop_unused_texts(work, dropped)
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
    new_id = unique(character_id or slug(name, "character"), content[CAST])
    work.put(CAST, new_id, Character(name_key=add_text(work, "cast", new_id, "name", name)))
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
