"""A node's text, in which typing `[[Open the door->cellar]]` makes a choice."""

import re

from storyproof.authoring.story.links import TypedLink, takes_choices, typed_links, write_with_links
from storyproof.authoring.story.nodes import added_nodes
from storyproof.core.wording import listed, quoted
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.target import news_of_nodes, titles_like
from storyproof_studio.forms.typed import TextField
from storyproof_studio.widgets.controls import chip


class ProseField(TextField):
    def __init__(self, anchor: Anchor, name: str, hint: str, lines: int) -> None:
        super().__init__(anchor, name, hint, lines)
        # Brackets that came with the text are the writer's own, and stay.
        self._old_links: set[str] = set()
        self.box.finished.connect(lambda: self._make_choices(cursor=None))
        tip = "As it stands, players read the brackets as text."
        self._convert = chip("Turn the [[links]] into choices", self._convert_all, tip, "auto-fix")
        self.column.addWidget(self._convert)

    def refresh(self, origin: object = None) -> None:
        before = self.box.text()
        super().refresh(origin)
        if (text := self.box.text()) != before:
            self._old_links = {text[link.start : link.end] for link in typed_links(text)}
        self._convert.setVisible(bool(typed_links(text)))

    def _convert_all(self) -> None:
        self._convert_links(typed_links(self.stored_text()))

    def typed(self) -> None:
        super().typed()
        self._make_choices(self.box.cursor_index())

    def completions(self, before: str) -> tuple[int, list[str]]:
        typed = re.search(r"\[\[[^\[\]\n]*(?:->|\|)\s*([^\[\]\n]*)$", before)
        if typed is None:
            return super().completions(before)
        return typed.start(1), [f"{title}]]" for title in titles_like(self.anchor.content, typed[1])]

    def _make_choices(self, cursor: int | None) -> None:
        text = self.box.text()
        links = [
            link
            for link in typed_links(text)
            if text[link.start : link.end] not in self._old_links
            and (cursor is None or not link.start < cursor < link.end)
        ]
        if links and text == self.stored_text() and takes_choices(self.anchor.content, self.anchor.place.key):
            self._convert_links(links)

    def _convert_links(self, links: list[TypedLink]) -> None:
        document = self.anchor.document
        rest, position = _without(self.stored_text(), links)
        patch = document.edit("Add choice", write_with_links, self.anchor.place, rest, links)
        self.box.place_cursor(position)
        labels = listed((quoted(link.label) for link in links), "and")
        document.told.emit(
            f"Added the choice {labels}. {news_of_nodes(document.content, added_nodes(patch))}"
        )


def _without(text: str, links: list[TypedLink]) -> tuple[str, int]:
    """The text less its links and the blank that they leave at its end, and where the last one stood."""
    position = links[-1].end - sum(link.end - link.start for link in links)
    for link in reversed(links):
        text = text[: link.start] + text[link.end :]
    if not text[position:].strip():
        text = text.rstrip()
    return text, min(position, len(text))
