"""What has been read and chosen so far."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QWidget

from storyproof.expressions.tokens import spell_value
from storyproof.play.timeline import Event, Run, SetByHand
from storyproof.runtime.game import Campaign, player_view
from storyproof.runtime.view import Scene, View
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


def _scene_html(scene: Scene) -> list[str]:
    return [
        (_aside(html.escape(paragraph.speaker), theme.TEAL.name()) + "<br>" if paragraph.speaker else "")
        + prose_html(paragraph.text)
        for paragraph in scene.paragraphs
    ]


def _step_html(view: View, before: View | None, event: Event | None, campaign: Campaign) -> str:
    paragraphs = []
    if isinstance(event, SetByHand):
        paragraphs.append(
            _aside(html.escape(f"Set by hand: {event.name} = {spell_value(event.value)}"), theme.LOOP.name())
        )
    elif before and event:
        chosen = next(offer.label for offer in before.choices if offer.id == event.action)
        paragraphs.append(_aside(f"› {prose_html(chosen)}", theme.ACCENT.name()))
    for scene in (*view.passed, view.scene):
        paragraphs += _scene_html(scene)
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
