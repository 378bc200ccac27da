"""Under the translation: what the checks say of it, and how it reads."""

import html
from functools import partial
from textwrap import shorten

from PySide6.QtWidgets import QWidget

from storyproof.packs import edits
from storyproof.packs.line_checks import CHECKS, Problem
from storyproof.packs.phrases import inlined
from storyproof.packs.previews import previews
from storyproof.text.languages import is_right_to_left
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, chip, clear, column, glyph, heading, label, top_row
from storyproof_studio.widgets.icons import SEVERITY_ICONS
from storyproof_studio.widgets.prose import directed, prose_html, rich_label

_LONGEST_CAPTION = 60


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
        pack_id, rows = view_state.pack_id, []
        whole = inlined(text, table.phrases_in(pack_id)) if is_shown else ""
        texts, place = table.texts_in[pack_id], table.lines[view_state.row].place
        # A phrase that it uses may have an error of its own.
        is_shown = is_shown and (whole == text or not (place and any(texts.errors(whole, place))))
        self._preview_box.setVisible(is_shown)
        text_of = partial(table.text_in, pack_id)
        for when, reading in previews(whole, locale, texts.variables, text_of) if is_shown else ():
            names, words = html.escape(shorten(when, _LONGEST_CAPTION, placeholder="…")), prose_html(reading)
            look = f"color: {theme.MUTED.name()}; white-space: nowrap; padding-right: 12px"
            sample = names and f"<td style='{look}'>{names}</td>"
            rows.append(f"<tr>{sample}<td width='100%'>{directed(words, is_right_to_left(locale))}</td></tr>")
        self.preview.setText(f"<table width='100%'>{''.join(rows)}</table>")
