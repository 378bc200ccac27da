"""Writing a campaign's texts without ever handling their keys."""

from collections.abc import Iterable

from storyproof.base.identifiers import key_part, unique
from storyproof.editing.kind import editing_of
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import R, replaced_at
from storyproof.model.text_keys import entries, text_keys
from storyproof.packs.schema import PACKS, TakenKeys, entries_of, pack_records

# Emptying one of these texts removes it.
_OPTIONAL = ("requirement_fail_key", "value_keys", "phrase_key", "greeting_key", "refusal_key")


def add_text(work: WorkingCopy, area: str, owner: str, role: str, text: str) -> str:
    """Stores a text under a new key, which never changes afterwards."""
    key = unique(f"{area}.{key_part(owner)}.{key_part(role)}", TakenKeys(work))
    work.put(STRINGS, key, text)
    return key


def add_text_for(work: WorkingCopy, place: Place, text: str) -> str:
    role = str(place.path[-1]).removesuffix("_key").replace("requirement_fail", "reason")
    holder = getattr(work.at(place.parent), "id", None)
    area, role = editing_of(work).text_key_parts(place, role, holder)
    return add_text(work, area, place.key or holder or "story", role, text)


def text_at(content: Content, place: Place) -> str:
    """The text whose key stands at the place."""
    return content[STRINGS].get(content.at(place), "")


def set_text(content: Content, place: Place, text: str) -> Patch:
    work = WorkingCopy(content)
    key = content.at(place)
    if not text and not set(_OPTIONAL).isdisjoint(place.path):
        if key is not None:
            work.set(place, None)
            drop_unused_texts(work, [key])
    elif key:
        work.put(STRINGS, key, text)
    elif text:
        work.set(place, add_text_for(work, place, text))
    return work.patch()


def set_title(content: Content, title: str) -> Patch:
    """The catalogue's title follows, unless it was given words of its own."""
    place = ENVELOPE.place("", "campaign", "title_key")
    work = WorkingCopy(content)
    work.apply(set_text(content, place, title))
    if content.one(ENVELOPE).catalog.title == text_at(content, place):
        work.set(ENVELOPE.place("", "catalog", "title"), title)
    return work.patch()


def give_own_text(content: Content, place: Place) -> Patch:
    """Ends the sharing of a text with other places."""
    work = WorkingCopy(content)
    work.set(place, key := add_text_for(work, place, text_at(content, place)))
    for table in map(entries_of, content[PACKS]):
        work.put(table, key, content[table].get(content.at(place)))
    return work.patch()


def with_own_texts(work: WorkingCopy, record: R, area: str, owner: str) -> R:
    """A copy of the record whose texts can be changed without changing the original's."""
    for path, key in list(text_keys(record)):
        copy = add_text(work, area, owner, key.rpartition(".")[2], work[STRINGS].get(key, ""))
        record = replaced_at(record, path, copy)
    return record


def drop_unused_texts(work: WorkingCopy, keys: Iterable[str], users: Iterable[Place] | None = None) -> None:
    """`users` are the only records of the campaign that may still use them, if the caller knows that."""
    orphans = work[STRINGS].keys() & set(keys)
    if orphans:
        own = entries(work) if users is None else ((user, work.at(user)) for user in users)
        records = (record for _, record in (*own, *pack_records(work)) if record is not None)
        orphans -= {key for record in records for _, key in text_keys(record)}
    for key in sorted(orphans):
        work.put(STRINGS, key, None)
