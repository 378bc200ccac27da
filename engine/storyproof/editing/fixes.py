"""Turning the fix that a finding offers into a patch."""

from collections.abc import Callable
from typing import Any

from storyproof.base.identifiers import unique, word_slug
from storyproof.base.json_text import with_members
from storyproof.base.wording import humanized
from storyproof.editing import fields
from storyproof.editing.record_operations import shelf_of
from storyproof.editing.texts import add_text_for, set_text, text_at
from storyproof.kinds import is_story
from storyproof.kinds.story.edits import declarations, nodes, renames, trap_marks
from storyproof.kinds.story.edits.positions import spot_after
from storyproof.kinds.story.schema import CAST, NODES, STORY, VARIABLES, Character, Node, Variable
from storyproof.kinds.world.edits import records as world_records
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.editor_state import POSITIONS
from storyproof.model.findings import Finding, Fix
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Flaw, Record, record_classes
from storyproof.registry import kind_of
from storyproof.text.placeholders import rename_placeholder

_ENTRY_CLASSES: dict[str, tuple[type[Record], ...]] = {
    NODES.name: record_classes(Node),
    VARIABLES.name: (Variable,),
    CAST.name: (Character,),
}


# These supply what is missing, and leave all that the writer typed as it is.
_ADDING_EDITS = frozenset(
    (
        "declare_variable",
        "show_variable",
        "add_value",
        "add_label",
        "add_speaker",
        "add_text",
        "create_target",
        "make_ending",
        "mark_loop",
        "use_module",
    )
)


def keystroke_fix(finding: Finding) -> Fix | None:
    """The fix that may be applied unseen. A near match may mean something else, and a removal loses words."""
    first = next(iter(finding.fixes), None)
    return first if first and first.edit in _ADDING_EDITS else None


def _entry_classes(content: Content, table: str) -> tuple[type[Record], ...]:
    return (_ENTRY_CLASSES if is_story(content) else kind_of(content).replaceable).get(table, ())


def apply_fix(content: Content, place: Place, fix: Fix) -> Patch:
    """The finding must come from this very content."""
    return _EDITS[fix.edit](content, place, fix.value)


def _set(content: Content, place: Place, value: Any) -> Patch:
    if value is not None:
        return fields.set_field(content, place, value)
    if place.table == NODES.name and not place.path:
        return nodes.delete_nodes(content, [place.key])
    return fields.remove(content, place)


def _create_target(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    wanted = content.at(place) or None
    title = humanized(wanted) if wanted else nodes.UNTITLED
    work.set(place, nodes.create_node(work, title, spot_after(content, place.key), wanted))
    return work.patch()


def _add_text(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    if key := content.at(place):
        work.put(STRINGS, key, "")
    else:
        work.set(place, add_text_for(work, place, ""))
    return work.patch()


def _show_variable(content: Content, _: Place, name: str) -> Patch:
    declared = Patch() if name in content[VARIABLES] else declarations.declare_variable(content, name)
    return declared.then(declarations.set_visible(declared.apply(content), name, True))


def _add_speaker(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    added = declarations.add_character(content, humanized(content.at(place)), content.at(place))
    work.apply(added)
    work.set(place, added.within(CAST)[0].key)
    return work.patch()


def _mend_name(content: Content, place: Place, _: None) -> Patch:
    if place.path[-1:] == ("ending_id",):
        return renames.rename_ending(content, place.key, word_slug(content.at(place), "ending"))
    if place.path:
        name = unique(
            word_slug(content.at(place), "item"), {each.id for each in content.at(place.parent.parent)}
        )
        if place.table == STORY.name:
            return renames.rename_achievement(content, int(place.path[1]), name)
        return fields.set_field(content, place, name)
    rename = {NODES.name: renames.rename_node, VARIABLES.name: renames.rename_variable}
    name = unique(word_slug(place.key, "unnamed"), content.tables[place.table])
    return rename.get(place.table, renames.rename_character)(content, place.key, name)


def _drop_flaw(content: Content, place: Place, flaw: Flaw) -> Patch:
    record: Record = content.at(place.parent)
    flaws = list(record.flaws)
    flaws.remove(flaw)
    work = WorkingCopy(content)
    work.set(place.parent, record.edited(flaws=tuple(flaws)))
    if flaw.kind in ("missing", "mistyped") and flaw.name.endswith("Key") and work.at(place) == "":
        work.set(place, add_text_for(work, place, ""))
    if place.table == NODES.name and place.path == ("id",):
        work.set(place, place.key)
    return work.patch()


def _reread(content: Content, place: Place, flaw: Flaw, name: str, value: Any) -> Patch:
    """Reads the record again as if its file had `name: value` where it has the flaw."""
    record: Record = content.at(place.parent)
    raw = write_record(record.edited(flaws=tuple(each for each in record.flaws if each != flaw)))
    mended = with_members(raw, {name: value})
    return fields.set_field(content, place.parent, read_record(_classes_at(content, place.parent), mended))


def _classes_at(content: Content, place: Place) -> tuple[type[Record], ...]:
    if not place.path:
        return _entry_classes(content, place.table) or (type(content.at(place)),)
    field = place.parent if isinstance(place.path[-1], int) else place
    return record_classes(type(content.at(field.parent)).model_fields[field.path[-1]].annotation)


def _adopt_stray(content: Content, place: Place, _: None) -> Patch:
    stray = content[STRAYS][place.key]
    work = WorkingCopy(content)
    work.set(place, None)
    key, raw = stray.flaw.name, stray.flaw.value
    if stray.table == STRINGS.name:
        work.put(STRINGS, key, str(raw))
        return work.patch()
    free = unique(key, content.tables.get(stray.table, {}))
    work.set(Place(stray.table, free), read_record(_entry_classes(content, stray.table), raw))
    if stray.table == NODES.name:
        work.set(NODES.place(free, "id"), free)
        work.put(POSITIONS, free, spot_after(content, key))
    return work.patch()


def _mend_rows(content: Content, _: Place, __: None) -> Patch:
    from storyproof.kinds.world.edits.painting import mend_rows

    return mend_rows(content)


_EDITS: dict[str, Callable[[Content, Place, Any], Patch]] = {
    "set": _set,
    "set_original": fields.set_field,
    "remove_parent": lambda content, place, _: fields.remove(content, place.parent),
    "create_target": _create_target,
    "make_ending": lambda content, place, _: nodes.change_kind(content, place.key, "ending"),
    "mark_loop": lambda content, place, _: nodes.mark_loop(content, place.key, True),
    "mark_traps": lambda content, _, traps: trap_marks.mark_traps(content, traps, True),
    "unmark_traps": lambda content, _, traps: trap_marks.mark_traps(content, traps, False),
    "add_text": _add_text,
    "replace_placeholder": lambda content, place, names: set_text(
        content, place, rename_placeholder(text_at(content, place), *names)
    ),
    "declare_variable": lambda content, _, name: declarations.declare_variable(content, name),
    "show_variable": _show_variable,
    "add_label": lambda content, place, _: declarations.set_visible(content, place.key, True),
    "add_value": lambda content, _, value: declarations.add_value(content, *value),
    "add_speaker": _add_speaker,
    "mend_name": _mend_name,
    "drop_flaw": _drop_flaw,
    "rename_flaw": lambda content, place, value: _reread(content, place, value[0], value[1], value[0].value),
    "retype_flaw": lambda content, place, value: _reread(content, place, value[0], value[0].name, value[1]),
    "adopt_stray": _adopt_stray,
    "use_module": lambda content, _, name: world_records.use_module(content, name, True),
    "mend_rows": _mend_rows,
    "rename_record": lambda content, place, name: shelf_of(content).rename_record(content, place, name),
}
