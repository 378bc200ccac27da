"""Under the translation: what the checks say of it, and how it reads."""

import html
from functools import partial

from PySide6.QtWidgets import QWidget

from storyproof.packs import edits
from storyproof.packs.line_checks import CHECKS, Problem
from storyproof.packs.plural_forms import preview, sample_values
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import plain_value
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, chip, clear, column, glyph, heading, label, top_row
from storyproof_studio.widgets.icons import SEVERITY_ICONS
from storyproof_studio.widgets.prose import directed, prose_html, rich_label


class Advice(QWidget):
    def __init__(self, view_state: StringsState) -> None:
        super().__init__()
        self._view_state = view_state
        self.problems: list[Problem] = []
        self._shown: object = None
        self._list = column(spacing=2)
        self.preview = rich_label()
        self._preview_box = boxed(column(heading("Preview"), self.preview, spacing=2))
        self.setLayout(column(self._list, self._preview_box, spacing=theme.TIGHT))

    def refresh(self) -> None:
        view_state = self._view_state
        assert view_state.checks and view_state.row is not None
        found, dismissed = view_state.checks.problems(view_state.row), view_state.entry.dismissed
        self.problems = [problem for problem in found if problem.is_error or problem.code not in dismissed]
        if (shown := (found, dismissed)) != self._shown:
            self._shown = shown
            clear(self._list)
            for problem in found:
                self._list.addWidget(self._row(problem))
        self._show_preview()

    def _row(self, problem: Problem) -> QWidget:
        severity = "error" if problem.is_error else "warning" if problem in self.problems else "note"
        mark = glyph(SEVERITY_ICONS[severity], theme.SEVERITY_COLORS[severity], 15)
        if severity == "error":
            return boxed(top_row(mark, label(problem.message)))
        is_open = severity == "warning"
        words = label(problem.message) if is_open else label(f"Dismissed: {CHECKS[problem.code]}", "muted")
        toggle = chip(
            "Dismiss" if is_open else "Check again",
            partial(self.dismiss, problem.code, is_open),
            "For this line only.",
            "eye-off-outline" if is_open else "eye-outline",
        )
        line = top_row(mark, words, toggle)
        line.setStretchFactor(words, 1)
        return boxed(line)

    def dismiss(self, code: str, is_dismissed: bool = True) -> None:
        title = "Dismiss a check" if is_dismissed else "Restore a check"
        self._view_state.edit(title, edits.dismiss, self._view_state.key, code, is_dismissed)

    def _show_preview(self) -> None:
        view_state = self._view_state
        assert view_state.row is not None
        text, locale, table = view_state.entry.text, view_state.pack.locale, view_state.table
        is_shown = (
            ("{" in text or "*" in text)
            and table.lines[view_state.row].has_placeholders
            and not any(problem.is_error for problem in self.problems)
        )
        self._preview_box.setVisible(is_shown)
        printable, rows = table.texts_in[view_state.pack_id].printable, []
        for values in sample_values(text, locale, printable) if is_shown else ():
            names = html.escape(", ".join(f"{name} = {plain_value(value)}" for name, value in values.items()))
            words = prose_html(
                preview(text, values, locale, printable, partial(table.text_in, view_state.pack_id))
            )
            look = f"color: {theme.MUTED.name()}; white-space: nowrap; padding-right: 12px"
            sample = names and f"<td style='{look}'>{names}</td>"
            rows.append(f"<tr>{sample}<td width='100%'>{directed(words, is_right_to_left(locale))}</td></tr>")
        self.preview.setText(f"<table width='100%'>{''.join(rows)}</table>")
