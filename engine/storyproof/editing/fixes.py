"""Turning the fix that a finding offers into a patch."""

from typing import Any

from storyproof.base.identifiers import unique
from storyproof.base.json_text import with_members
from storyproof.editing import fields
from storyproof.editing.kind import FixEdit, editing_of
from storyproof.editing.record_operations import operations_of
from storyproof.editing.texts import add_text_for, set_text, text_at
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.findings import Finding, Fix
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.record_json import read_record, write_record
from storyproof.model.records import Flaw, Record, record_classes
from storyproof.registry import kind_of
from storyproof.text.names import word_slug
from storyproof.text.placeholders import rename_placeholder

# These supply what is missing, and leave all that the writer typed as it is.
_ADDING_EDITS = frozenset(
    (
        "declare_variable",
        "show_variable",
        "make_printable",
        "declare_tag",
        "declare_command",
        "add_tag_value",
        "add_argument",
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
    return kind_of(content).replaceable.get(table, ())


def apply_fix(content: Content, place: Place, fix: Fix) -> Patch:
    """The finding must come from this very content."""
    edit = editing_of(content).fixes.get(fix.edit) or _EDITS[fix.edit]
    return edit(content, place, fix.value)


def set_or_remove(content: Content, place: Place, value: Any) -> Patch:
    return fields.remove(content, place) if value is None else fields.set_field(content, place, value)


def _add_text(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    if key := content.at(place):
        work.put(STRINGS, key, "")
    else:
        work.set(place, add_text_for(work, place, ""))
    return work.patch()


def free_item_id(content: Content, place: Place) -> str:
    """A valid id for an item of a list, which no other item has. The place is that of its id."""
    return unique(word_slug(content.at(place), "item"), {item.id for item in content.at(place.parent.parent)})


def drop_flaw(content: Content, place: Place, flaw: Flaw) -> Patch:
    record: Record = content.at(place.parent)
    flaws = list(record.flaws)
    flaws.remove(flaw)
    work = WorkingCopy(content)
    work.set(place.parent, record.edited(flaws=tuple(flaws)))
    if flaw.kind in ("missing", "mistyped") and flaw.name.endswith("Key") and work.at(place) == "":
        work.set(place, add_text_for(work, place, ""))
    return work.patch()


def _reread(content: Content, place: Place, flaw: Flaw, name: str, value: Any) -> Patch:
    """Reads the record again as if its file had `name: value` where it has the flaw."""
    record: Record = content.at(place.parent)
    raw = write_record(record.edited(flaws=tuple(other for other in record.flaws if other != flaw)))
    mended = with_members(raw, {name: value})
    return fields.set_field(content, place.parent, read_record(_classes_at(content, place.parent), mended))


def _classes_at(content: Content, place: Place) -> tuple[type[Record], ...]:
    if not place.path:
        return _entry_classes(content, place.table) or (type(content.at(place)),)
    field = place.parent if isinstance(place.path[-1], int) else place
    return record_classes(type(content.at(field.parent)).model_fields[field.path[-1]].annotation)


def adopt_stray(content: Content, place: Place, _: None) -> Patch:
    stray = content[STRAYS][place.key]
    work = WorkingCopy(content)
    work.set(place, None)
    key, raw = stray.flaw.name, stray.flaw.value
    if stray.table == STRINGS.name:
        work.put(STRINGS, key, str(raw))
        return work.patch()
    free = unique(key, content.tables.get(stray.table, {}))
    work.set(Place(stray.table, free), read_record(_entry_classes(content, stray.table), raw))
    return work.patch()


_EDITS: dict[str, FixEdit] = {
    "set": set_or_remove,
    "set_original": fields.set_field,
    "remove_parent": lambda content, place, _: fields.remove(content, place.parent),
    "add_text": _add_text,
    "replace_placeholder": lambda content, place, names: set_text(
        content, place, rename_placeholder(text_at(content, place), *names)
    ),
    "mend_name": lambda content, place, _: fields.set_field(content, place, free_item_id(content, place)),
    "drop_flaw": drop_flaw,
    "rename_flaw": lambda content, place, value: _reread(content, place, value[0], value[1], value[0].value),
    "retype_flaw": lambda content, place, value: _reread(content, place, value[0], value[0].name, value[1]),
    "adopt_stray": adopt_stray,
    "rename_record": lambda content, place, name: operations_of(content).rename_record(content, place, name),
}
