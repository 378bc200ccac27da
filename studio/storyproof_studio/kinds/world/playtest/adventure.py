"""The Playtest panel of an adventure."""

import html
from bisect import bisect_right
from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from storyproof.kinds.world.modules.adventure.view import here_text, paragraphs
from storyproof.kinds.world.notices import time_text
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.adventure_status import CharacterSheet
from storyproof.kinds.world.playtest.frames import Frame
from storyproof.kinds.world.schema import WORLD
from storyproof.model.envelope import campaign_locale
from storyproof.text.languages import is_right_to_left
from storyproof_studio.forms.pack_picker import PackPicker
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.playtest.character_tabs import CharacterTabs, condition_text
from storyproof_studio.kinds.world.playtest.throttled_panel import ThrottledPanel
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    boxed,
    button,
    column,
    glyph,
    icon_button,
    label,
    named,
    row,
    rule,
    scrolling,
)
from storyproof_studio.widgets.prose import directed, prose_html, rich_label

_INVITATION = (
    "Play the adventure on its map. To start elsewhere, right-click a tile and choose Play from here."
)


class AdventurePlaytest(ThrottledPanel):
    def __init__(self, document: WorldDocument, do: Callable[[str], None]) -> None:
        super().__init__(document, 150)
        world = self.world
        self._waiting = EmptyState("timer-sand", "", button("Stop", world.stop))
        self._back = icon_button("undo", "Take back the last move", self._take_back)
        self.time = label(role="muted", wrap=False)
        tools = row(
            self._back,
            icon_button("restart", "Start again", world.restart),
            icon_button("stop", "Stop", world.stop),
            icon_button("bookmark-plus-outline", "Save as a playtest", lambda: do("save_world_run")),
            STRETCH,
            self.time,
            spacing=0,
        )
        self.figures, self.notice = named(label(font=theme.ui_font(bold=True)), "Stats"), label()
        self._notice_box = boxed(row(self.notice, margin=theme.GAP), "notice")
        self.story = named(rich_label(font=theme.prose_font()), "Narration")
        self.story.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.story.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        narration = scrolling(boxed(column(self.story, STRETCH, margin=theme.GAP)))
        self.story_bar = narration.verticalScrollBar()
        self.story_bar.rangeChanged.connect(self._scroll_story)
        self.tabs = CharacterTabs(world)
        self.seed = named(QLineEdit(world.seed), "Seed")
        self.seed.setFixedWidth(64)
        self.seed.setToolTip("The same seed and the same moves always give the same game.")
        self.seed.editingFinished.connect(self._reseed)
        secret = QCheckBox("Hide what the player has not seen")
        secret.clicked.connect(world.hide_unseen)
        bottom = column(
            row(secret, STRETCH, label("Seed", "muted", wrap=False), self.seed),
            row(glyph("translate"), PackPicker(document, world), spacing=theme.TIGHT),
            margin=theme.GAP,
            spacing=theme.TIGHT,
        )
        top = column(tools, self.figures, self._notice_box, margin=theme.GAP, spacing=2)
        page = column(top, rule(), narration, rule(), self.tabs, rule(), bottom, spacing=0)
        page.setStretchFactor(narration, 1)
        page.setStretchFactor(self.tabs, 1)
        self.addWidget(
            EmptyState("play-circle-outline", _INVITATION, button("Play", world.start, "play", True))
        )
        self.addWidget(self._waiting)
        self.addWidget(boxed(page))

    def _scroll_story(self) -> None:
        """An opening is read from its first line."""
        character = self.world.frame and self.world.frame.adventure
        self.story_bar.setValue(self.story_bar.maximum() if character and character.moved_at else 0)

    def _take_back(self) -> None:
        if (frame := self.world.frame) and frame.adventure and frame.adventure.moved_at:
            self.world.scrub(frame.adventure.moved_at[-1] - 1)

    def _reseed(self) -> None:
        if self.seed.text() != self.world.seed:
            self.world.seed = self.seed.text()
            self.world.restart()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.count() > 2:
            self.refresh()

    def refresh(self) -> None:
        world, frame = self.world, self.world.frame
        character = frame and frame.adventure
        self.setCurrentIndex(2 if character else int(world.is_wanted))
        self._waiting.message.setText(world.failure or "Setting up the world…")
        if not (frame and character):
            return
        content = world.content
        rules, has_clock = content.one(WORLD).adventure, "day" in content.one(WORLD).modules
        self.time.setText(f"{time_text(content, frame.tick)} · " * has_clock + f"tick {frame.tick:,}")
        self._back.setEnabled(bool(character.moved_at))
        if not self.seed.hasFocus():
            self.seed.setText(frame.seed)
        purse = [f"{name_of(content, 'resources', key)} {value:,}" for key, value in character.purse.items()]
        self.figures.setText(condition_text(content, character.player, (rules and rules.shown) or (), purse))
        self.notice.setText(self._notice(frame))
        self._notice_box.setVisible(bool(self.notice.text()))
        self.story.setText(
            directed(self._story(frame, character), is_right_to_left(campaign_locale(content)))
        )
        self.tabs.show_character(character)

    def _story(self, frame: Frame, character: CharacterSheet) -> str:
        content, parts = self.world.content, []
        turns = groupby(frame.log, lambda notice: bisect_right(character.moved_at, notice.tick))
        for turn, notices in turns:
            is_new = turn == len(character.moved_at)
            for paragraph in paragraphs(content, notices):
                speaker = (
                    f"<b style='color: {theme.TEAL.name()}'>{html.escape(paragraph.speaker or '')}</b><br>"
                )
                words = speaker * bool(paragraph.speaker) + prose_html(paragraph.text)
                parts.append((theme.TEXT if is_new else theme.MUTED, words))
        parts += [] if frame.outcome else [(theme.ACCENT, prose_html(here_text(content, character.here)))]
        return "".join(
            f"<p style='margin: 0 0 8px 0; color: {ink.name()}'>{words}</p>" for ink, words in parts
        )

    def _notice(self, frame: Frame) -> str:
        world, lines = self.world, [self.world.remark, self.world.refusal]
        if frame.outcome:
            lines.append("The game is won." if frame.outcome.result == "win" else "The game is lost.")
        if frame.playthrough and frame.playthrough.start_at:
            lines.append("This run did not begin at the start, so a player might never have it.")
        if world.is_outdated:
            lines.append("You have edited the world. This run goes on without that until you start again.")
        return "\n".join(filter(None, lines))
