"""Where a tester types the answer to a question."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from storyproof.play.cues import answer_hint
from storyproof.runtime.game import GameState, advance
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Prompt
from storyproof.text.languages import is_right_to_left
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import button, column, label, named, row
from storyproof_studio.widgets.prose import directed, prose_html, rich_label


class AnswerBox(QWidget):
    # An `Action`.
    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._asked: tuple[GameState, Prompt] | None = None
        self.question = rich_label("", "", theme.prose_font())
        self.box = named(QLineEdit(), "Your answer")
        self.problem = label(role="error")
        self.box.returnPressed.connect(self._answer)
        self.box.textChanged.connect(self.problem.hide)
        entry = row(self.box, button("Answer", self._answer, primary=True))
        self.setLayout(column(self.question, entry, self.problem))
        self.setFocusProxy(self.box)
        self.problem.hide()

    def show_prompt(self, state: GameState, prompt: Prompt | None) -> None:
        """What is being typed is kept when the run is replayed after an edit."""
        if not (self._asked and prompt) or self._asked[0].accepted != state.accepted:
            self.box.clear()
            self.problem.hide()
        self._asked = (state, prompt) if prompt else None
        self.setVisible(prompt is not None)
        if prompt:
            self.question.setText(directed(prose_html(prompt.text), is_right_to_left(state.campaign.locale)))
            self.box.setPlaceholderText(answer_hint(prompt))

    def _answer(self) -> None:
        assert self._asked
        state, prompt = self._asked
        action = Action(prompt.id, {"answer": self.box.text().strip()})
        refusal = advance(state, action).rejection
        if refusal and refusal.code == "invalid_answer":
            self.problem.setText(f"{refusal.message} {answer_hint(prompt)}")
            self.problem.show()
        else:
            self.answered.emit(action)
