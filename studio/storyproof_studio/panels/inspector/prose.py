"""A node's text, in which typing `[[Open the door->cellar]]` makes a choice."""

import re

from storyproof.authoring.story.links import TypedLink, takes_choices, typed_links, write_with_links
from storyproof.core.wording import listed, quoted
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.target import titles_like
from storyproof_studio.forms.typed import TextField


class ProseField(TextField):
    def __init__(self, anchor: Anchor, name: str, hint: str, lines: int) -> None:
        super().__init__(anchor, name, hint, lines)
        # Brackets that came with the text are the writer's own, and stay.
        self._old_links: set[str] = set()
        self.box.finished.connect(lambda: self._make_choices(cursor=None))

    def refresh(self, origin: object = None) -> None:
        before = self.box.text()
        super().refresh(origin)
        if (text := self.box.text()) != before:
            self._old_links = {text[link.start : link.end] for link in typed_links(text)}

    def typed(self) -> None:
        super().typed()
        self._make_choices(self.box.cursor_index())

    def completions(self, before: str) -> tuple[int, list[str]]:
        typed = re.search(r"\[\[[^\[\]\n]*(?:->|\|)\s*([^\[\]\n]*)$", before)
        if typed is None:
            return super().completions(before)
        return typed.start(1), [f"{title}]]" for title in titles_like(self.anchor.content, typed[1])]

    def _make_choices(self, cursor: int | None) -> None:
        text, place, document = self.box.text(), self.anchor.place, self.anchor.document
        links = [
            link
            for link in typed_links(text)
            if text[link.start : link.end] not in self._old_links
            and (cursor is None or not link.start < cursor < link.end)
        ]
        if not links or text != self.stored_text():
            return
        if not takes_choices(document.content, place.key):
            document.told.emit("This kind of node has no choices, so the link stays as text.")
            return
        rest, position = _without(text, links)
        document.edit("Add choice", write_with_links, place, rest, links)
        self.box.place_cursor(position)
        document.told.emit(f"Added the choice {listed((quoted(link.label) for link in links), 'and')}.")


def _without(text: str, links: list[TypedLink]) -> tuple[str, int]:
    """The text less its links and the blank that they leave at its end, and where the last one stood."""
    position = links[-1].end - sum(link.end - link.start for link in links)
    for link in reversed(links):
        text = text[: link.start] + text[link.end :]
    if not text[position:].strip():
        text = text.rstrip()
    return text, min(position, len(text))
