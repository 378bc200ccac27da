"""What has been read and chosen so far."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget

from storyproof.expressions.tokens import spell_value
from storyproof.play.cues import cues_of
from storyproof.play.timeline import Event, Run, SetByHand, variable_set_by
from storyproof.runtime.game import Campaign, player_view
from storyproof.runtime.view import Paragraph, View
from storyproof.text.languages import is_right_to_left
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, discard, label
from storyproof_studio.widgets.prose import prose_html

# Older steps can still be reached by stepping back.
_MOST_STEPS = 60


class Transcript(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self.entries: list[QLabel] = []
        self._column = column(spacing=theme.PAD)
        self.setLayout(self._column)

    def show_run(self, run: Run) -> None:
        self._run = run
        first = max(run.position - _MOST_STEPS, 0)
        campaign = run.state.campaign
        views = [player_view(state) for state in run.states[first : run.position + 1]]
        pages = [
            _step_html(
                view,
                views[index - 1] if index else None,
                run.events[first + index - 1] if index else None,
                campaign,
            )
            for index, view in enumerate(views)
        ]
        while len(self.entries) > len(pages):
            discard(self.entries.pop())
        while len(self.entries) < len(pages):
            entry = label(font=theme.prose_font())
            entry.setTextFormat(Qt.TextFormat.RichText)
            entry.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            entry.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.entries.append(entry)
            self._column.addWidget(entry)
        for entry, page in zip(self.entries, pages, strict=True):
            color = theme.TEXT if entry is self.entries[-1] else theme.MUTED
            entry.setText(f"<div style='color: {color.name()}'>{page}</div>")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._run:
            self.show_run(self._run)


def _aside(words: str, color: str) -> str:
    family = html.escape(theme.ui_font().family(), quote=True)
    size = theme.ui_font().pointSizeF()
    style = f"color: {color}; font-family: '{family}'; font-size: {size}pt; font-weight: 600"
    return f'<span style="{style}">{words}</span>'


def _paragraph_html(paragraph: Paragraph) -> str:
    is_spoken = paragraph.speaker and paragraph.text
    speaker = _aside(html.escape(paragraph.speaker or ""), theme.TEAL.name()) if is_spoken else ""
    font = theme.code_font()
    family = html.escape(font.family(), quote=True)
    style = f"color: {theme.MUTED.name()}; font-family: '{family}'; font-size: {font.pointSizeF() * 0.85}pt"
    cues = cues_of(paragraph)
    quiet = f'<span style="{style}">{html.escape(cues)}</span>' if cues else ""
    return "<br>".join(filter(None, (speaker, prose_html(paragraph.text) if paragraph.text else "", quiet)))


def _event_html(event: Event, before: View) -> list[str]:
    def by_tester(words: str) -> list[str]:
        return [_aside(html.escape(words), theme.LOOP.name())]

    if isinstance(event, SetByHand):
        return by_tester(f"Set by hand: {event.name} = {spell_value(event.value)}")
    if name := variable_set_by(event):
        value = event.params["value"]
        return by_tester(
            f"The game sets {name} = {spell_value(tuple(value) if isinstance(value, list) else value)}"
        )
    if event.as_action.is_hosts:
        return by_tester("The game starts a conversation")
    if before.prompt:
        answer = html.escape(str(event.params["answer"]))
        return [prose_html(before.prompt.text), _aside(f"› {answer}", theme.ACCENT.name())]
    chosen = next(offer.label for offer in before.choices if offer.id == event.action)
    return [_aside(f"› {prose_html(chosen)}", theme.ACCENT.name())]


def _step_html(view: View, before: View | None, event: Event | None, campaign: Campaign) -> str:
    paragraphs = _event_html(event, before) if before and event else []
    paragraphs += map(
        _paragraph_html, view.scene.paragraphs if event and variable_set_by(event) else view.paragraphs
    )
    for award in view.achievements[len(before.achievements) :] if before else ():
        paragraphs.append(
            _aside(
                f"★ {html.escape(campaign.message('achievement'))}: {prose_html(award.name)}",
                theme.WARNING.name(),
            )
        )
    direction = "dir='rtl'" if is_right_to_left(campaign.locale) else ""
    return "".join(
        f"<p {direction} style='margin: 0 0 8px 0; line-height: 112%'>{paragraph}</p>"
        for paragraph in paragraphs
    )
