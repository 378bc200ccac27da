"""The strip under a script that says what is wrong with a line, or asks about it, with the ways to answer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton

from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.script.notation import COMMENT
from storyproof.kinds.story.script.rows import Row
from storyproof_studio.kinds.story.script import line_actions
from storyproof_studio.kinds.story.script.surface import ScriptSurface
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, clear, column, glyph, label, row, rule, top_row
from storyproof_studio.widgets.icons import severity_icon

_MOST_ANSWERS = 2


class _Notice(NamedTuple):
    severity: str
    words: str
    answers: dict[str, Callable[[], object]]


class NoticeBar(QFrame):
    """It is about the cursor's line, or else about the line that was just finished."""

    def __init__(self, editor: ScriptSurface) -> None:
        super().__init__()
        self._editor = editor
        self._finished: Row | None = None
        self._added: list[str] = []
        # The last line that asked about its speaker. The question stays while the writer types on.
        self._asking: Row | None = None
        self._notice: _Notice | None = None
        self._mark, self._words = glyph("alert", size=15), label(font=theme.ui_font(0.92))
        self._answers = row(spacing=theme.TIGHT)
        said = top_row(self._mark, self._words)
        said.setStretch(1, 1)
        body = column(said, row(self._answers, STRETCH), margin=theme.GAP - 2, spacing=0)
        self.setLayout(column(rule(), body, spacing=0))
        self.setAccessibleName("About this line")
        self.hide()
        editor.line_changed.connect(self._show)
        editor.line_finished.connect(self._line_finished)

    def take_near_name(self) -> bool:
        """Answers the question about a speaker with the name that it suggests, if it is showing."""
        question = self._question(self._editor.row) or self._question(self._asking)
        if question:
            next(iter(question.answers.values()))()
        return question is not None

    def _line_finished(self, line: Row, added: list[str]) -> None:
        self._finished, self._added = line, added
        self._asking = line if self._question(line) else self._asking

    def _question(self, line: Row | None) -> _Notice | None:
        editor = self._editor
        likely = editor.buffer.likely_speaker(line.text) if line and not line.node_id else None
        if not line or not likely or line not in editor.buffer.rows:
            return None
        typed, near = likely
        add = partial(editor.run, partial(editor.buffer.add_speaker, line, typed))
        answers: dict[str, Callable[[], object]] = {
            f"Use {quoted(near, 20)}": partial(line_actions.use_speaker, editor, line, typed, near),
            f"Add {quoted(typed, 20)} to the cast": add,
        }
        return _Notice("warning", f"Nobody is called {quoted(typed)}. Did you mean {quoted(near)}?", answers)

    def _finding(self, line: Row | None) -> _Notice | None:
        if not line or not line.findings or line not in self._editor.buffer.rows:
            return None
        finding = line.findings[0]
        fixes = finding.fixes[:_MOST_ANSWERS]
        return _Notice(
            finding.severity,
            finding.message,
            {fix.label: partial(line_actions.fix, self._editor, finding, fix) for fix in fixes},
        )

    def _remark(self, line: Row) -> _Notice | None:
        if line.sign == COMMENT and not line.node_id:
            toggle = partial(line_actions.toggle_resolved, self._editor)
            if line.statement.options:
                return _Notice("note", "This comment is resolved.", {"Reopen": toggle})
            return _Notice("note", "A comment on the line above. Players never see it.", {"Resolve": toggle})
        return _Notice("note", line.unread, {}) if line.unread else None

    def _newcomers(self) -> _Notice | None:
        editor, names = self._editor, self._editor.buffer.names.speakers()
        if not (added := [key for key in self._added if key in names]):
            return None
        remove = partial(editor.run, partial(editor.buffer.remove_speaker, added[0]))
        words = f"Added {listed((quoted(names[key]) for key in added), 'and')} to the cast."
        return _Notice("note", words, {"That is not a speaker": remove} if len(added) == 1 else {})

    def _show(self) -> None:
        here, old = self._editor.row, self._notice
        notice = self._notice = (
            self._question(here)
            or self._question(self._asking)
            or self._finding(here)
            or self._remark(here)
            or self._finding(self._finished)
            or self._newcomers()
        )
        if notice and (not old or (old.words, [*old.answers]) != (notice.words, [*notice.answers])):
            assert isinstance(self._mark, QToolButton)
            self._mark.setIcon(severity_icon(notice.severity))
            self._words.setText(notice.words)
            clear(self._answers)
            for words in notice.answers:
                button = chip(words, partial(self._answer, words), icon_name="auto-fix")
                button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                # A long label must not widen the panel.
                button.setMinimumWidth(60)
                self._answers.addWidget(button)
        self.setVisible(notice is not None)

    def _answer(self, words: str) -> None:
        if self._notice and words in self._notice.answers:
            self._notice.answers[words]()
