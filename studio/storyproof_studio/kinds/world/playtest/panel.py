from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider, QToolButton

from storyproof.base.wording import listed
from storyproof.kinds.world.notices import notice_text, time_text
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.frames import Frame
from storyproof.kinds.world.schema import INCIDENTS
from storyproof_studio.forms.pack_picker import PackPicker
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.playtest.entity_card import EntityCard
from storyproof_studio.kinds.world.playtest.farming import FarmCard, FieldList
from storyproof_studio.kinds.world.playtest.figure_names import figure_title
from storyproof_studio.kinds.world.playtest.management import ManagementControls
from storyproof_studio.kinds.world.playtest.throttled_panel import ThrottledPanel
from storyproof_studio.kinds.world.session import SPEEDS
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
from storyproof_studio.widgets.icons import icon

_INVITATION = "Run the world on its map, and play it. Click anyone to see what they are about."
_COLUMNS = ("money", "guests", "satisfaction", "harvest")


class WorldPlaytest(ThrottledPanel):
    def __init__(self, document: WorldDocument, do: Callable[[str], None]) -> None:
        """`do` runs one of the window's commands."""
        super().__init__(document, 150)
        world = self.world
        self._waiting = EmptyState("timer-sand", "", button("Stop", world.stop))
        self.toggle = icon_button("pause", "Run or pause", lambda: do("run"))
        self.speeds = {speed: self._speed_button(speed) for speed in SPEEDS}
        tools = row(
            self.toggle,
            icon_button("step-forward", "Step one tick", world.step),
            icon_button("restart", "Start again", world.start),
            icon_button("stop", "Stop", world.stop),
            STRETCH,
            *self.speeds.values(),
            spacing=0,
        )
        self.time, self._tick = (
            label(font=theme.ui_font(1.1, bold=True), wrap=False),
            label(role="muted", wrap=False),
        )
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Time")
        self.slider.setToolTip("Drag to go back. A command given in the past replaces what came after.")
        self.slider.valueChanged.connect(world.scrub)
        self.seed = named(QLineEdit(world.seed), "Seed")
        self.seed.setFixedWidth(64)
        self.seed.setToolTip("The same seed and the same commands always give the same game.")
        self.seed.editingFinished.connect(self._reseed)
        self.heat = QCheckBox("Crowd heat map")
        self.heat.clicked.connect(world.show_heat)
        save = icon_button("bookmark-plus-outline", "Save as a playtest", lambda: do("save_world_run"))
        self.figures, self.notice = label(), label()
        self._notice_box = boxed(row(self.notice, margin=theme.GAP), "notice")
        self.watched, self.managing = EntityCard(world), ManagementControls(world)
        self.clicked, self.fields = FarmCard(world), FieldList(world)
        top = column(
            tools,
            row(self.time, self._tick, STRETCH, save),
            self.slider,
            self.figures,
            margin=theme.GAP,
            spacing=2,
        )
        settings = row(self.heat, STRETCH, label("Seed", "muted", wrap=False), self.seed)
        language = row(glyph("translate"), PackPicker(document, world), spacing=theme.TIGHT)
        page = column(
            self._notice_box,
            self.watched,
            self.clicked,
            self.fields,
            self.managing,
            STRETCH,
            margin=theme.GAP,
        )
        bottom = column(settings, language, margin=theme.GAP, spacing=theme.TIGHT)
        self.addWidget(
            EmptyState("play-circle-outline", _INVITATION, button("Run", world.start, "play", primary=True))
        )
        self.addWidget(self._waiting)
        self.addWidget(boxed(column(top, rule(), scrolling(boxed(page)), rule(), bottom, spacing=0)))
        world.refused.connect(document.notified)

    def _speed_button(self, speed: int | None) -> QToolButton:
        tool = named(QToolButton(), f"{speed}×" if speed else "As fast as it goes")
        tool.setText(f"{speed}×" if speed else "Max")
        tool.setToolTip(tool.accessibleName())
        tool.setCheckable(True)
        tool.clicked.connect(partial(lambda speed, _=False: self.world.set_speed(speed), speed))
        return tool

    def _reseed(self) -> None:
        if self.seed.text() != self.world.seed:
            self.world.seed = self.seed.text()
            self.world.start(self.world.is_running)

    def refresh(self) -> None:
        world, frame = self.world, self.world.frame
        self.setCurrentIndex(2 if frame else int(world.is_wanted))
        self._waiting.message.setText(world.failure or "Setting up the world…")
        if frame is None:
            return
        content = world.content
        self.toggle.setIcon(icon("pause" if world.is_running else "play", theme.GOOD))
        for speed, tool in self.speeds.items():
            tool.setChecked(speed == world.speed)
        self.time.setText(time_text(content, frame.tick))
        self._tick.setText(f"tick {frame.tick:,}")
        if not self.slider.isSliderDown() and not (world.is_busy and not world.is_running):
            self.slider.blockSignals(True)
            self.slider.setRange(0, frame.newest)
            self.slider.setValue(frame.tick)
            self.slider.blockSignals(False)
        if not self.seed.hasFocus():
            self.seed.setText(frame.seed)
        self.figures.setText(
            " · ".join(
                f"{figure_title(content, name)} {frame.figures[name]:,}"
                for name in _COLUMNS
                if name in frame.figures
            )
        )
        self.notice.setText(self._notice(frame))
        self._notice_box.setVisible(bool(self.notice.text()))
        self.watched.show_picture(frame)
        for part in (self.clicked, self.fields, self.managing):
            part.show_picture(frame)
        self.heat.setVisible("guests" in frame.figures)

    def _notice(self, frame: Frame) -> str:
        world, content = self.world, self.world.content
        lines = [world.remark]
        lines += [notice_text(content, notice) for notice in frame.log[-8:] if notice.code in ("won", "lost")]
        if frame.incidents:
            names = (name_of(content, INCIDENTS.name, key) for key in frame.incidents)
            lines.append(f"Going on: {listed(names, 'and')}.")
        if world.building:
            lines.append("Click the map to build it. R turns it, and Escape puts it down.")
        if world.is_outdated:
            lines.append("You have edited the world. This run goes on without that until you start again.")
        return "\n".join(filter(None, lines))
