"""Making packs and translating lines, as patches."""

import re
from collections.abc import Callable, Container, Iterable
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.file_names import is_reserved
from storyproof.base.identifiers import unique
from storyproof.base.wording import listed, quoted
from storyproof.expressions.tokens import WORD
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import LINE_NOTES, LineNote
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.packs.engine_lines import source_of
from storyproof.packs.pack_json import VERSION
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import (
    PACKS,
    UNREADABLE_PACKS,
    Dependency,
    Entry,
    Pack,
    State,
    entries_of,
    is_pack_table,
    pack_at,
)
from storyproof.packs.stack import StackError, require_pack, stack_of
from storyproof.packs.stamps import Receipt, Stamp, add_receipts
from storyproof.registry import kind_of
from storyproof.text.languages import language_name, standard_code
from storyproof.text.placeholders import template

PACK_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def known_locale(locale: str) -> str:
    if (code := standard_code(locale)) is None:
        raise EditError(f"{quoted(locale)} is no known language. Give a code such as bg, ja or pt-BR.")
    return code


def add_pack(
    content: Content,
    pack_id: str,
    locale: str,
    name: str = "",
    depends_on: Iterable[str] = (),
    is_reskin: bool = False,
) -> Patch:
    if not PACK_ID.fullmatch(pack_id):
        raise EditError(
            f"A pack's id is plain letters, digits and dashes, as in pt-br, not {quoted(pack_id)}."
        )
    if is_reserved(pack_id):
        raise EditError(f"Windows reserves the name {quoted(pack_id)}, so a pack's file cannot have it.")
    if free_pack_id(content, pack_id.lower()) != pack_id.lower():
        raise EditError(f"There is already a pack called {quoted(pack_id)}.")
    locale = known_locale(locale)
    pack = Pack(
        name=name.strip() or language_name(locale),
        version="1.0.0",
        locale=locale,
        is_reskin=is_reskin or None,
        depends_on=dependencies(content, depends_on),
    )
    return put_pack(content, pack_id, pack)


def free_pack_id(content: Content, wanted: str) -> str:
    # Some file systems do not tell capitals from small letters.
    taken = {pack_id.lower() for pack_id in (*content[PACKS], *content[UNREADABLE_PACKS], *PSEUDO_PACKS)}
    return unique(f"{wanted}-pack" if is_reserved(wanted) else wanted, taken)


def dependencies(content: Content, pack_ids: Iterable[str]) -> tuple[Dependency, ...] | None:
    """Gives dependencies on the current versions of the packs."""
    wanted = list(dict.fromkeys(pack_ids))
    for pack_id in wanted:
        require_pack(content, pack_id)
    return (
        tuple(Dependency(id=pack_id, version=content[PACKS][pack_id].version) for pack_id in wanted) or None
    )


def put_pack(content: Content, pack_id: str, pack: Pack) -> Patch:
    if not VERSION.fullmatch(pack.version):
        raise EditError(f"A version is like 1.0.0, not {quoted(pack.version)}.")
    if not pack.name.strip():
        raise EditError("A pack needs a name.")
    work = WorkingCopy(content)
    work.put(PACKS, pack_id, pack.edited(locale=known_locale(pack.locale)))
    try:
        stack_of(work, [pack_id])
    except StackError as error:
        if error.code == "pack_cycle":
            raise EditError(str(error)) from error
    return work.patch()


def set_phrases(content: Content, pack_id: str, phrases: Iterable[tuple[str, str]]) -> Patch:
    """Gives the pack these phrases of its own, each a name and a text."""
    texts, kept = kind_of(content).texts(content), dict[str, str]()
    for name, text in phrases:
        if not re.fullmatch(WORD, name):
            raise EditError(f"A phrase's name is one word, such as her_dative, not {quoted(name)}.")
        if name in kept or name in texts.variables or name in texts.phrases:
            raise EditError(f"The name {quoted(name)} is taken. Give the phrase another.")
        if problem := template(text).problem:
            raise EditError(f"The phrase {quoted(name)} cannot be read. {problem}")
        kept[name] = text
    work = WorkingCopy(content)
    work.set(PACKS.place(pack_id, "phrases"), kept or None)
    return work.patch()


def delete_pack(content: Content, pack_id: str) -> Patch:
    above = [
        pack.name
        for pack in content[PACKS].values()
        if pack_id in (need.id for need in pack.depends_on or ())
    ]
    if above:
        raise EditError(f"This pack cannot go while it is built on by {listed(map(quoted, above), 'and')}.")
    work = WorkingCopy(content)
    for table in filter(is_pack_table, content.tables):
        for place in (Place(table, key) for key in content.tables[table]):
            if pack_at(place) == pack_id:
                work.set(place, None)
    return work.patch()


def _change(
    content: Content, pack_id: str, keys: Iterable[str], change: Callable[[Entry, str], Entry]
) -> Patch:
    work, table = WorkingCopy(content), entries_of(pack_id)
    for key in keys:
        source = source_of(content, key)
        entry = change(content[table].get(key) or Entry("", source, "draft"), source)
        work.put(table, key, entry if entry.text or entry.note else None)
    return work.patch()


def translate(content: Content, pack_id: str, key: str, text: str) -> Patch:
    """It is a draft until it is confirmed, and a stale one stays stale so long."""

    def change(old: Entry, source: str) -> Entry:
        if text == old.text:
            return old
        return old._replace(
            text=text, source=old.source if old.text and text else source, state="draft", drafted=False
        )

    return _change(content, pack_id, [key], change)


def confirm(content: Content, pack_id: str, keys: Iterable[str], state: State | None = None) -> Patch:
    """Says that they are right for the source as it is now. With no state, a review is kept."""

    def change(old: Entry, source: str) -> Entry:
        if not old.text or (old.source and not source):
            return old
        is_reviewed = old.state == "reviewed"
        return old._replace(
            source=source, state=state or ("reviewed" if is_reviewed else "translated"), drafted=False
        )

    return _change(content, pack_id, keys, change)


def set_entry(content: Content, pack_id: str, key: str, **fields: Any) -> Patch:
    return _change(content, pack_id, [key], lambda old, _: old._replace(**fields))


def clear_lines(content: Content, pack_id: str, keys: Iterable[str]) -> Patch:
    """The pack remembers them, so that a file which still has them does not bring them back."""
    patch, work = _change(content, pack_id, keys, lambda _, source: Entry("", source)), WorkingCopy(content)
    for _, key, old, _ in patch.entries:
        if old.text and source_of(content, key):
            add_receipts(work, pack_id, key, [Receipt("", Stamp.of(old.text))])
    return patch.then(work.patch())


def dismiss(content: Content, pack_id: str, key: str, code: str, is_dismissed: bool = True) -> Patch:
    def change(old: Entry, _: str) -> Entry:
        return old._replace(
            dismissed=tuple(sorted({*old.dismissed} - {code} | ({code} if is_dismissed else set())))
        )

    return _change(content, pack_id, [key], change)


def put_line_note(work: WorkingCopy, key: str, **changes: Any) -> None:
    note = work[LINE_NOTES].get(key, LineNote()).edited(**changes)
    work.put(LINE_NOTES, key, None if note == LineNote() else note)


def limit_length(content: Content, keys: Iterable[str], limit: int | None) -> Patch:
    work = WorkingCopy(content)
    for key in keys:
        put_line_note(work, key, max_length=limit or None)
    return work.patch()


def rewrite_entries(
    work: WorkingCopy, change: Callable[[str], str], keys: Container[str] | None = None
) -> None:
    """For a rename, which changes the source and its translations alike and so leaves none stale."""
    for pack_id, pack in list(work[PACKS].items()):
        if pack.phrases:
            phrases = {name: change(text) for name, text in pack.phrases.items()}
            work.put(PACKS, pack_id, pack.edited(phrases=phrases))
        table = entries_of(pack_id)
        for key, old in list(work[table].items()):
            if ("{" in old.text or "{" in old.source) and (keys is None or key in keys):
                work.put(table, key, old._replace(text=change(old.text), source=change(old.source)))
