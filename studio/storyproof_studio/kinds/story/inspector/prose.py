"""A node's text, in which typing `[[Open the door->cellar]]` makes a choice."""

import re
from typing import NamedTuple

from PySide6.QtWidgets import QToolButton

from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.edits.links import (
    TypedLink,
    takes_choices,
    typed_links,
    without_brackets,
    write_with_links,
)
from storyproof.kinds.story.edits.nodes import added_nodes
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField
from storyproof_studio.kinds.story.node_field import new_node_notice, titles_like
from storyproof_studio.widgets.controls import chip


class _Ending(NamedTuple):
    """The text up to the cursor, just after links left it."""

    shown: str
    # With the links' words, which come back if they turn out to have begun a sentence.
    with_words: str


class ProseField(StoryTextField):
    def __init__(self, anchor: Anchor, name: str, hint: str, lines: int) -> None:
        super().__init__(anchor, name, hint, lines)
        # Brackets that came with the text are the writer's own, and stay.
        self._old_links: set[str] = set()
        self._ending: _Ending | None = None
        self.box.finished.connect(self._finish)
        self._convert: QToolButton | None = None

    def refresh(self, origin: object = None) -> None:
        before = self.box.text()
        super().refresh(origin)
        if (text := self.box.text()) != before:
            self._old_links = {text[link.start : link.end] for link in typed_links(text)}
            self._ending = None
        has_links = bool(typed_links(text))
        if has_links and self._convert is None:
            tip = "As it stands, players read the brackets as text."
            self._convert = chip("Turn the [[links]] into choices", self._convert_all, tip, "auto-fix")
            self.column.addWidget(self._convert)
        if self._convert:
            self._convert.setVisible(has_links)

    def _convert_all(self) -> None:
        self._convert_links(typed_links(self.stored_text()))
        self._ending = None

    def _finish(self) -> None:
        self._make_choices(cursor=None)
        self._ending = None

    def typed(self) -> None:
        super().typed()
        self._make_choices(self.box.cursor_index())
        self._restore_words()

    def _restore_words(self) -> None:
        if (ending := self._ending) is None:
            return
        typed = self.box.text()[: self.box.cursor_index()]
        added = typed[len(ending.shown) :]
        if not typed.startswith(ending.shown) or "\n" in added:
            self._ending = None
        elif added.strip() and not added.lstrip().startswith("["):
            self._ending = None
            self.box.replace_span((0, len(typed)), ending.with_words + added)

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
        document, text, earlier = self.anchor.document, self.stored_text(), self._ending
        end = max(self.box.cursor_index(), links[-1].end)
        rest, tail = without_brackets(text, links), text[end:]
        patch = document.edit("Add choice", write_with_links, self.anchor.place, rest, links)
        shown = rest.removesuffix(tail)
        self.box.place_cursor(len(shown))
        with_words = without_brackets(f"{text[:end]}.", links)[:-1]
        if earlier and with_words.startswith(earlier.shown):
            with_words = earlier.with_words + with_words[len(earlier.shown) :]
        self._ending = _Ending(shown, with_words) if with_words != shown else None
        labels = listed((quoted(link.label) for link in links), "and")
        document.notified.emit(
            f"Added the choice {labels}. {new_node_notice(document.content, added_nodes(patch))}"
        )
