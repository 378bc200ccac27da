"""Bringing the variables, phrases, tags, commands and characters that pasted nodes need."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from storyproof.base.identifiers import unique
from storyproof.base.wording import listed, quoted
from storyproof.editing.references import move_record
from storyproof.editing.texts import add_text
from storyproof.kinds.story.edits import renames
from storyproof.kinds.story.schema import CAST, COMMANDS, PHRASES, TAGS, VARIABLES, CommandType, Variable
from storyproof.model.content import STRINGS, Content, Table
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import R, replaced_at, same
from storyproof.model.text_keys import text_keys
from storyproof.text.names import word_slug

_SETTINGS = ("initial", "min", "max", "visible", "printable", "set_by_game")


class _Group(NamedTuple):
    table: Table[Any]
    noun: str
    rename: Callable[[Content, str, str], Patch]
    # What is said of a name that means something else in the story.
    clash: str


_GROUPS = (
    _Group(VARIABLES, "variable", renames.rename_variable, "holds other values"),
    _Group(PHRASES, "phrase", renames.rename_phrase, "says something else"),
    _Group(TAGS, "tag", renames.rename_tag, "is another kind of tag"),
    _Group(COMMANDS, "command", renames.rename_command, "takes other arguments"),
)


def some_names(names: Iterable[str]) -> str:
    return listed(map(quoted, names), "and", 4)


def with_texts(work: WorkingCopy, clip: Content, record: R, area: str, owner: str) -> R:
    """Copies a record's texts. A free key is kept, so a node pasted back keeps its translations."""
    for path, key in list(text_keys(record)):
        text, new = clip[STRINGS].get(key, ""), key
        if key in work[STRINGS]:
            new = add_text(work, area, owner, key.rpartition(".")[2], text)
            record = replaced_at(record, path, new)
        work.put(STRINGS, new, text)
        work.put(LINE_NOTES, new, clip[LINE_NOTES].get(key))
    return record


def _without_clashes(content: Content, clip: Content, summary: list[str]) -> Content:
    """Gives the clip with a new name for whatever means something else in the story."""
    # A rename changes the formulas and phrases that use the name, so that they may clash in turn.
    while clash := _first_clash(content, clip):
        group, name = clash
        tables = (VARIABLES, PHRASES) if group.table in (VARIABLES, PHRASES) else (group.table,)
        taken = {
            key for side in (content, clip) for table in tables for key in side.tables.get(table.name, ())
        }
        new = unique(word_slug(name, group.noun), {*taken, "turn", "ending"})
        clip = group.rename(clip, name, new).apply(clip)
        summary.append(f"{quoted(name)} {group.clash} here, so the pasted one is {quoted(new)}.")
    return clip


def _first_clash(content: Content, clip: Content) -> tuple[_Group, str] | None:
    names = ((group, name) for group in _GROUPS for name in sorted(clip[group.table]))
    return next(((group, name) for group, name in names if _clashes(content, clip, group.table, name)), None)


def _clashes(content: Content, clip: Content, table: Table[Any], name: str) -> bool:
    ours, theirs = content[table].get(name), clip[table][name]
    if ours is None:
        return table in (VARIABLES, PHRASES) and (name in content[VARIABLES] or name in content[PHRASES])
    if table == VARIABLES:
        return not _can_stand_for(ours, theirs)
    if table == PHRASES:
        return content[STRINGS].get(ours.text_key) != clip[STRINGS].get(theirs.text_key)
    return bool(ours.values) != bool(theirs.values) if table == TAGS else _types(ours) != _types(theirs)


def _can_stand_for(ours: Variable, theirs: Variable) -> bool:
    has_values = set(theirs.values or ()) <= set(ours.values or ())
    return ours.type == theirs.type and has_values and same(ours.formula, theirs.formula)


def _types(command: CommandType) -> list[str]:
    return [parameter.type for parameter in command.parameters or ()]


def bring_declarations(work: WorkingCopy, copied: Content, summary: list[str]) -> Content:
    """Adds what the story lacks. Gives the clip with any new names."""
    clip = _without_clashes(work, copied, summary)
    for name, theirs in sorted(clip[TAGS].items()):
        if (ours := work[TAGS].get(name)) and theirs.values:
            work.put(
                TAGS, name, ours.edited(values=tuple(dict.fromkeys((*(ours.values or ()), *theirs.values))))
            )
    shared = [
        name
        for name, variable in sorted(clip[VARIABLES].items())
        if name in work[VARIABLES]
        and not all(
            same(getattr(work[VARIABLES][name], field), getattr(variable, field)) for field in _SETTINGS
        )
    ]
    for group in _GROUPS:
        added = sorted(clip[group.table].keys() - work[group.table].keys())
        for name in added:
            work.put(group.table, name, with_texts(work, clip, clip[group.table][name], group.noun, name))
        if named := [name for name in added if name in copied[group.table]]:
            summary.append(f"New {group.noun}s: {some_names(named)}.")
    if shared:
        summary.append(f"Kept this story's own settings for {some_names(shared)}.")
    return clip


def bring_cast(work: WorkingCopy, clip: Content, summary: list[str]) -> Content:
    """Reuses a character who has the same name. Gives the clip with any new ids."""
    known = {work[STRINGS].get(character.name_key): key for key, character in sorted(work[CAST].items())}
    added = []
    for key, theirs in sorted(clip[CAST].items()):
        name = clip[STRINGS].get(theirs.name_key, "")
        if key in work[CAST] and work[STRINGS].get(work[CAST][key].name_key, "") == name:
            continue
        new = known.get(name)
        if new is None or new in clip[CAST]:
            new = unique(key, {*work[CAST], *clip[CAST]}) if key in work[CAST] else key
            work.put(CAST, new, with_texts(work, clip, theirs, "cast", new))
            added.append(name)
        if new != key:
            move_record(moved := WorkingCopy(clip), CAST.place(key), new, ())
            clip = Content(moved.tables)
    if added:
        summary.append(f"New in the cast: {some_names(added)}.")
    return clip
