from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QStackedWidget

from storyproof.drafting.parts import Ask
from storyproof_studio.document.document import Document
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.drafts.drafted_lines import DraftedLines
from storyproof_studio.drafts.request_form import RequestForm
from storyproof_studio.drafts.review import DraftReview
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import EmptyState, boxed, button, column, label, named, row

_NO_MODEL = (
    "A language model can draft scenes, dialogue, translations and fixes, for you to judge.\n\n"
    "Storyproof has no model of its own. Run one on this computer with Ollama, LM Studio or llama.cpp, "
    "which are free and send nothing anywhere; or use a key from OpenAI or a service like it.\n\n"
    "Everything else works without one."
)


class DraftPanel(QStackedWidget):
    def __init__(
        self,
        document: Document,
        connection: ModelConnection,
        do: Callable[[str], None],
        form_class: type[RequestForm],
    ) -> None:
        """`do` runs one of the window's commands."""
        super().__init__()
        self._document, self._drafting, self._connection = document, document.drafting, connection
        self._drafting.has_panel = True
        self._no_model = EmptyState(
            "creation", _NO_MODEL, button("Set up a model…", lambda: do("model"), primary=True)
        )
        self.request_form, self.marked = (
            form_class(document, connection, lambda: do("model")),
            DraftedLines(document),
        )
        self._start = boxed(start := column(self._no_model, self.request_form, self.marked, margin=theme.PAD))
        start.setStretchFactor(self.marked, 1)
        self.stage, self._bar = label(), QProgressBar(textVisible=False)
        self.stream = named(QPlainTextEdit(readOnly=True), "The model's answer so far")
        self.stream.setFont(theme.code_font())
        top = row(self.stage, button("Stop", self._drafting.stop, "stop"))
        top.setStretch(0, 1)
        self._busy = boxed(column(top, self._bar, self.stream, margin=theme.PAD))
        self.review = DraftReview(document, connection)
        for page in (self._start, self._busy, self.review):
            self.addWidget(page)
        self._drafting.changed.connect(self._show)
        self._drafting.streamed.connect(self._show_stream)
        self._drafting.wanted.connect(self._offer)
        connection.changed.connect(self._show)
        self._show()

    def _offer(self, ask: Ask) -> None:
        if self._drafting.proposal or self._drafting.is_asking:
            self._document.notified.emit("Accept or discard this draft first.")
        self.request_form.offer(ask)

    def _show(self) -> None:
        drafting, has_model = self._drafting, self._connection.provider is not None
        self._no_model.setVisible(not has_model)
        self.request_form.setVisible(has_model)
        self.setCurrentWidget(
            self._busy if drafting.is_asking else self.review if drafting.proposal else self._start
        )
        self._show_stream()

    def _show_stream(self) -> None:
        drafting = self._drafting
        self.stage.setText(f"{drafting.stage}…")
        self._bar.setRange(0, 100 if drafting.share or not drafting.is_asking else 0)
        self._bar.setValue(round(100 * drafting.share))
        self.stream.setPlainText(drafting.stream)
        self.stream.verticalScrollBar().setValue(self.stream.verticalScrollBar().maximum())
