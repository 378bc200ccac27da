"""A reskin is edited as a whole game, and only what differs is kept in its pack."""

from storyproof.base.errors import EditError
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import EDITOR_TABLES
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.packs.engine_lines import source_of
from storyproof.packs.schema import PACKS, Entry, Removed, entries_of, originals_of, records_of
from storyproof.packs.stack import apply_packs, stack_of, with_records
from storyproof.registry import kind_of
from storyproof.runtime.playthrough import PLAYTESTS


def keep_in_pack(content: Content, pack_id: str, edited: Content) -> Patch:
    """`edited` began as the content with this pack applied. Raises `EditError` for what no pack can hold."""
    kind, work = kind_of(content), WorkingCopy(content)
    began, below = apply_packs(content, [pack_id]), with_records(content, stack_of(content, [pack_id])[:-1])
    rebuilt = began
    for group in kind.replaceable:
        old, new, table = kind.records(below, group), kind.records(edited, group), records_of(pack_id, group)
        for key in {*old, *new, *content[table]}:
            work.put(table, key, None if old.get(key) == new.get(key) else new.get(key, Removed()))
            if work[table].get(key) != content[table].get(key):
                work.put(originals_of(pack_id, group), key, old.get(key) if key in work[table] else None)
        rebuilt = kind.with_records(rebuilt, group, new)
    rest = Patch.between(rebuilt, edited)
    if not rest.touches_only([STRINGS.name, PLAYTESTS.name, *EDITOR_TABLES]):
        raise EditError(
            "A pack can change records and texts, but not the campaign's details or where it starts."
        )
    for _, key, _, text in rest.within(STRINGS):
        entry = content[entries_of(pack_id)].get(key)
        if text is not None:
            work.put(
                entries_of(pack_id),
                key,
                Entry(text, source_of(content, key), note=entry.note if entry else ""),
            )
        elif key not in content[STRINGS]:
            work.put(entries_of(pack_id), key, None)
    if any(work[records_of(pack_id, group)] for group in kind.replaceable):
        work.set(PACKS.place(pack_id, "is_reskin"), True)
    return work.patch()
