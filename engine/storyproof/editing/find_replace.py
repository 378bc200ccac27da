"""Find and replace over all that a writer has written: texts, titles and notes."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from storyproof.base.errors import EditError
from storyproof.base.wording import quoted
from storyproof.editing.kind import editing_of
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import CHAPTERS, NOTES, VOICE, node_title
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.text.placeholders import template
from storyproof.text.words import Search

_TITLE = ("title",)


class Hit(NamedTuple):
    place: Place
    text: str


def find_everywhere(content: Content, search: Search) -> list[Hit]:
    """Conditions, effects and placeholders are not prose: renaming a variable changes those."""
    has, nodes = search.pattern.search, editing_of(content).node_ids(content)
    texts = sorted(entry for entry in content[STRINGS].items() if has(entry[1]))
    titles = sorted((key, title) for key in nodes if has(title := node_title(content, key)))
    hits = [
        *(Hit(Place(STRINGS.name, key), text) for key, text in texts),
        *(Hit(Place(NOTES.name, key, _TITLE), title) for key, title in titles),
        *(Hit(place, text) for place in _asides(content, nodes) if (text := content.at(place)) and has(text)),
    ]
    return [hit for hit in hits if "{" not in hit.text or search.spans(hit.text)]


def _asides(content: Content, nodes: Collection[str]) -> Iterator[Place]:
    yield from (ENVELOPE.place("", "catalog", name) for name in ("title", "description", "content_notice"))
    yield VOICE.place()
    yield from (CHAPTERS.place(key, name) for key in sorted(content[CHAPTERS]) for name in ("title", "note"))
    noted = (key for key, note in content[NOTES].items() if note.note and key in nodes)
    yield from (NOTES.place(key, "note") for key in sorted(noted))


def replace_hits(content: Content, hits: Iterable[Hit], search: Search, new: str) -> Patch:
    """All of them or, by raising `EditError`, none. A node keeps its id, so saves and playtests hold."""
    work, editing = WorkingCopy(content), editing_of(content)
    for place, text in hits:
        is_title = place.table == NOTES.name and place.path == _TITLE
        if is_title:
            now = node_title(content, place.key) if place.key in editing.node_ids(content) else None
        else:
            now = content.at(place)
        if now != text:
            raise EditError(f"Nothing was replaced: {quoted(text)} has changed since it was found.")
        result = search.replaced(text, new)
        problem = template(result).problem if place.table == STRINGS.name and "{" in result else None
        if problem and not template(text).problem:
            raise EditError(f"Nothing was replaced: it would break {quoted(text)}. {problem}")
        if place.table == STRINGS.name and not problem and _options(result) != _options(text):
            raise EditError(f"Nothing was replaced: it would change the alternatives of {quoted(text)}.")
        is_name = place.table in (NOTES.name, CHAPTERS.name) and place.path == _TITLE
        if is_name and not (result := " ".join(result.split())):
            noun = "node" if is_title else "chapter"
            raise EditError(f"Nothing was replaced: the {noun} {quoted(text)} would be left with no name.")
        editing.put_words(work, place, result)
    return work.patch()


def _options(text: str) -> list[int]:
    return [len(part.options) for part in template(text).alternatives] if "{" in text else []
