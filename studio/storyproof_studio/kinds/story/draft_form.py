"""The request form for a story's own drafting tasks."""

from dataclasses import replace
from typing import ClassVar

from PySide6.QtWidgets import QSpinBox, QWidget

from storyproof.base.wording import quoted
from storyproof.drafting.parts import Ask
from storyproof.editing.texts import text_at
from storyproof.kinds.story.drafting.node_drafts import MOST_AT_ONCE
from storyproof.kinds.story.edits.links import find_node
from storyproof.kinds.story.schema import NODES, ways
from storyproof.model.editor_state import node_title
from storyproof_studio.drafts.request_form import LABEL_WIDTH, RequestForm
from storyproof_studio.forms.binding import labelled
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets.controls import named
from storyproof_studio.widgets.text_box import TextBox

_NODE_TASKS = ("expand", "choices", "dialogue", "rewrite")


class StoryRequestForm(RequestForm):
    _document: StoryDocument
    hints: ClassVar[dict[str, str]] = RequestForm.hints | {
        "expand": "What happens? A detour to the dining car…",
        "choices": "What sort? Something rash and costly…",
        "dialogue": "Who are they? A retired conductor…",
        "rewrite": "In what tone? Drier, and shorter…",
        "premise": "What is it about? A lighthouse keeper…",
    }
    rows_by_task: ClassVar[dict[str, tuple[str, ...]]] = RequestForm.rows_by_task | {
        "expand": ("rejoin", "count"),
        "choices": ("count",),
        "dialogue": ("count",),
    }

    def _own_rows(self) -> dict[str, QWidget]:
        self.rejoin = TextBox("Rejoins at", completions=self._scenes)
        self.count = named(QSpinBox(minimum=1, maximum=MOST_AT_ONCE, value=3), "How many")
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        return {
            "rejoin": labelled("Rejoins at", self.rejoin, LABEL_WIDTH),
            "count": labelled("How many", self.count, LABEL_WIDTH),
        }

    def _selected_node(self) -> str | None:
        return self._document.selection.only

    def _subject(self, ask: Ask) -> tuple[str, bool]:
        if ask.task not in _NODE_TASKS:
            return super()._subject(ask)
        content = self._document.content
        if ask.node is None:
            return "Select a scene on the graph.", False
        onward = [
            way.goto
            for way in ways(content[NODES][ask.node])
            if way.goto in content[NODES] and way.goto != ask.node
        ]
        self.rejoin.setPlaceholderText(
            node_title(content, onward[0]) if onward else "Nowhere: it ends the story"
        )
        if ask.task == "rewrite":
            whole = text_at(content, ask.place or NODES.place(ask.node, "text_key"))
            if ask.span:
                return quoted(whole[slice(*ask.span)], 120), True
            return f"{quoted(whole, 120)} To rewrite only a part, select it and right-click.", True
        return f"At {quoted(node_title(content, ask.node))}.", True

    def _scenes(self, typed: str) -> tuple[int, list[str]]:
        content = self._document.content
        titles = (node_title(content, key) for key in content[NODES])
        return 0, sorted(title for title in titles if typed.casefold() in title.casefold())[:50]

    def ask(self) -> Ask:
        ask = super().ask()
        name = self.rejoin.text().strip() if ask.task == "expand" else ""
        rejoin = (find_node(self._document.content, name) or name) if name else None
        return replace(ask, rejoin=rejoin, count=self.count.value())
