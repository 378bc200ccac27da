"""What to ask a model for."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar
from urllib.parse import urlsplit

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QSpinBox, QWidget

from storyproof.drafting.descriptions import request_text
from storyproof.drafting.parts import Ask
from storyproof.drafting.tasks import sorts_for, task_for, tasks_for
from storyproof.editing.fields import set_field
from storyproof.editing.texts import text_at
from storyproof.model.editor_state import EDITOR_TABLES, VOICE
from storyproof.model.patch import Patch
from storyproof.packs.schema import PACKS
from storyproof_studio.document.document import Document
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.forms.binding import labelled
from storyproof_studio.widgets.controls import STRETCH, button, caption, chip, column, label, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.jobs import attempt
from storyproof_studio.widgets.text_box import TextBox

_MOST_LINES = 2000
LABEL_WIDTH = 76


class RequestForm(QWidget):
    # The placeholder of the prompt, for each task.
    hints: ClassVar[dict[str, str]] = {
        "translate": "Any advice? Address the player informally…",
        "fix": "How should it be mended? This may stay empty.",
        "record": "What is it? A noodle stall, a night shift, a burst pipe…",
    }
    rows_by_task: ClassVar[dict[str, tuple[str, ...]]] = {"translate": ("pack", "lines"), "record": ("sort",)}

    def __init__(self, document: Document, connection: ModelConnection, set_up: Callable[[], None]) -> None:
        super().__init__()
        self._document, self._connection = document, connection
        # A context menu or a finding can give details of a request that this form has no field for.
        self._given, self._given_for = Ask(task=""), document.content
        self.task = named(QComboBox(), "Task")
        for name, task in tasks_for(document.content).items():
            self.task.addItem("Fix a problem" if name == "fix" else task.title, name)
        self.task.currentIndexChanged.connect(self._change_task)
        self._prompts: dict[str, str] = {}
        self._prompt_for = self.task.currentData()
        self.subject = label(role="muted")
        self.lines = named(QSpinBox(minimum=1, maximum=_MOST_LINES, value=200), "Lines at most")
        self.lines.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.pack, self.sort = named(QComboBox(), "Pack to translate"), named(QComboBox(), "Sort of record")
        for name in sorts_for(document.content):
            self.sort.addItem(name.capitalize(), name)
        self._rows = {
            **self._own_rows(),
            "pack": labelled("Pack", self.pack, LABEL_WIDTH),
            "lines": labelled(
                "At most", self.lines, LABEL_WIDTH, "Lines in this draft. Ask again for the rest."
            ),
            "sort": labelled("A new", self.sort, LABEL_WIDTH),
        }
        self.prompt = TextBox("What you want", lines=4)
        self.go = button("Draft", self._send, "creation", primary=True)
        self.problem = label(role="error")
        self._model = chip("Choose a model", set_up, "Choose another model.", "server-network")
        tools = row(
            chip("What will be sent", self._show_request, icon_name="eye-outline"),
            chip("Voice guide", self._edit_voice, icon_name="account-voice"),
            STRETCH,
            self.go,
            spacing=0,
        )
        self.setLayout(
            column(
                self.task,
                self.subject,
                *self._rows.values(),
                self.prompt,
                tools,
                self.problem,
                row(self._model, STRETCH),
            )
        )
        for signal in (document.selection.changed, connection.changed, document.drafting.changed):
            signal.connect(self._refresh_if_seen)
        document.changed.connect(lambda: self._refresh_if_seen())

    def _own_rows(self) -> dict[str, QWidget]:
        """Makes the rows that only a kind's own tasks have."""
        return {}

    def _selected_node(self) -> str | None:
        return None

    def offer(self, ask: Ask) -> None:
        self._given, self._given_for = ask, self._document.content
        self.task.setCurrentIndex(self.task.findData(ask.task))
        self.refresh()
        if ask.pack:
            self.pack.setCurrentIndex(self.pack.findData(ask.pack))
        if ask.record:
            self.sort.setCurrentIndex(self.sort.findData(ask.record))
        self.prompt.setFocus()

    def _change_task(self) -> None:
        """Each task keeps its own prompt, so that a prompt for a scene is never sent with a translation."""
        self._prompts[self._prompt_for] = self.prompt.text()
        self._prompt_for = self.task.currentData()
        self.prompt.show_text(self._prompts.get(self._prompt_for, ""))
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        content, task, provider = self._document.content, self.task.currentData(), self._connection.provider
        shown = self.rows_by_task.get(task, ())
        for name, line in self._rows.items():
            line.setVisible(name in shown)
        picked = self.pack.currentData()
        self.pack.clear()
        for pack_id, pack in sorted(content[PACKS].items()):
            self.pack.addItem(pack.name, pack_id)
        self.pack.setCurrentIndex(max(self.pack.findData(picked), 0))
        self.prompt.setPlaceholderText(self.hints[task])
        words, is_ready = self._subject(self._base())
        self.subject.setText(words)
        self.subject.setVisible(bool(words))
        self.go.setEnabled(is_ready)
        self.problem.setText(self._document.drafting.failure)
        self.problem.setVisible(bool(self.problem.text()))
        if provider:
            self._model.setText(
                caption(f"{provider.model[:32]} at {urlsplit(provider.base_url).netloc[:28]}")
            )

    def _base(self) -> Ask:
        task, node, given = self.task.currentData(), self._selected_node(), self._given
        is_fresh = given.task == task and (task == "fix" or given.node == node)
        return replace(given if is_fresh and self._given_holds() else Ask(task=task), node=node)

    def _given_holds(self) -> bool:
        """Whether the given text selection or finding is still valid after the edits since."""
        given, then, now = self._given, self._given_for, self._document.content
        if given.finding:
            return Patch.between(then, now).touches_only(EDITOR_TABLES)
        return not given.place or (
            now.at(given.place) == then.at(given.place)
            and text_at(now, given.place) == text_at(then, given.place)
        )

    def _subject(self, ask: Ask) -> tuple[str, bool]:
        content = self._document.content
        if ask.task == "fix":
            words = ask.finding and f"{ask.finding.where}: {ask.finding.message}"
            return words or "Pick a problem under Problems, and choose Fix with AI.", bool(words)
        if ask.task == "translate":
            return "The lines that are missing or stale." if content[
                PACKS
            ] else "Make a pack first, under Strings.", bool(content[PACKS])
        return "", True

    def ask(self) -> Ask:
        self._document.commit_requested.emit()
        return replace(
            self._base(),
            prompt=self.prompt.text(),
            pack=self.pack.currentData(),
            most_lines=self.lines.value(),
            record=self.sort.currentData(),
        )

    def _send(self) -> None:
        self._document.drafting.ask(self.ask(), self._connection.connector())

    def _show_request(self) -> None:
        ask, content, provider = self.ask(), self._document.content, self._connection.provider
        text = attempt(
            self,
            "Gathering the context",
            "There is nothing to send",
            lambda _: request_text(task_for(content, ask)),
        )
        if text and provider:
            page = named(QPlainTextEdit(text, readOnly=True), "The request")
            page.setFixedSize(720, 480)
            to = sentence(
                f"This goes to {provider.base_url}. A repair adds the answer and what is wrong with it."
            )
            Dialog(self, "What will be sent", to, page, answers=("Close",)).ask()

    def _edit_voice(self) -> None:
        page = named(QPlainTextEdit(self._document.content[VOICE].get("", "")), "Voice guide")
        page.setPlaceholderText("Second person, present tense. Dry and kind. No exclamation marks.")
        page.setFixedSize(560, 240)
        page.setTabChangesFocus(True)
        how = label(
            "It is saved with the project, and its first 1,500 letters go with every request.", "muted"
        )
        dialog = Dialog(self, "How should the writing sound?", page, how, answers=("Cancel", "OK"))
        page.setFocus()
        if dialog.ask() != "Cancel":
            self._document.edit("Voice guide", set_field, VOICE.place(), page.toPlainText().strip() or None)
