"""The guest, member of staff or building that was clicked on the map."""

from PySide6.QtWidgets import QComboBox, QHeaderView, QSpinBox, QWidget

from storyproof.base.wording import counted, listed, quoted
from storyproof.kinds.world.modules.utility import IDLE, INSIDE, LEAVING, QUEUEING, WALKING
from storyproof.kinds.world.notices import time_text
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.frames import ClosureReason, Frame, Person, Site
from storyproof.kinds.world.schema import BLUEPRINTS, INCIDENTS, NEEDS, RESOURCES, STATS, STATUSES, ZONES
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.charts import Meters
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    chip,
    column,
    heading,
    icon_button,
    label,
    named,
    row,
)
from storyproof_studio.widgets.tables import Table

_DOING = {
    IDLE: "Looking around",
    WALKING: "Walking to {}",
    QUEUEING: "Queueing at {}",
    INSIDE: "At {}",
    LEAVING: "Leaving",
}
_SCORES = ("Building", "Score", "Need", "Walk", "Price", "Queue", "Whim")
_MOST_CONSIDERED = 60


class EntityCard(QWidget):
    def __init__(self, world: WorldSession) -> None:
        super().__init__()
        self._world = world
        self.title, self.doing = label(font=theme.ui_font(1.1, bold=True)), label(role="muted")
        self.meters = Meters("Needs and stats")
        self._scored = heading("")
        self.scores = Table("Considered", len(_SCORES))
        self.scores.setHeaderLabels(_SCORES)
        self.scores.setHeaderHidden(False)
        self.scores.header().setStretchLastSection(False)
        self.scores.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.scores.header().setMinimumSectionSize(20)
        self.scores.header().setStyleSheet("QHeaderView::section { padding: 2px 3px; }")
        self.scores.setFont(theme.ui_font(0.92))
        self.scores.setFixedHeight(9 * self.fontMetrics().height())
        self._listed: object = None
        self.price = named(QSpinBox(maximum=1_000_000_000), "Price")
        self.price.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.price.setFixedWidth(76)
        self.price.editingFinished.connect(self._set_price)
        self.shut = chip("Close", self._toggle_shut, icon_name="door")
        demolish = chip("Demolish", lambda: self._command("demolish"), icon_name="bulldozer")
        self._for_site = boxed(
            row(label("Price", "muted", wrap=False), self.price, STRETCH, self.shut, demolish)
        )
        self.zone = named(QComboBox(), "Works in")
        self.zone.activated.connect(lambda: self._command("assign", zone=self.zone.currentData()))
        fire = chip("Fire", lambda: self._command("fire"), icon_name="account-remove-outline")
        self._for_staff = boxed(row(label("Works in", "muted", wrap=False), self.zone, STRETCH, fire))
        self._subject: Person | Site | None = None
        top = row(self.title, icon_button("close", "Stop watching", lambda: world.watch(None)))
        top.setStretch(0, 1)
        parts = top, self.doing, self.meters, self._for_site, self._for_staff, self._scored, self.scores
        self.setLayout(row(boxed(column(*parts, margin=theme.GAP, spacing=theme.TIGHT), "card")))

    def show_picture(self, frame: Frame) -> None:
        handle = self._world.watched
        person = frame.watched if frame.watched and frame.watched.handle == handle else None
        self._subject = subject = person or next(
            (site for site in frame.sites if site.handle == handle), None
        )
        subject = None if frame.farm and handle in frame.farm.vehicles else subject
        self.setVisible(subject is not None)
        if subject is None:
            return
        content = self._world.content
        blueprint = content[BLUEPRINTS][subject.blueprint]
        self.title.setText(name_of(content, BLUEPRINTS.name, subject.blueprint))
        self._for_site.setVisible(blueprint.building is not None)
        self._for_staff.setVisible(blueprint.staff is not None and bool(content[ZONES]))
        for part in (self._scored, self.scores):
            part.setVisible(bool(person and person.considered))
        if isinstance(subject, Site):
            self._show_site(subject, blueprint.building is not None)
        elif blueprint.staff:
            self._show_staff(subject, blueprint.staff.duty)
        else:
            self._show_guest(subject, frame)

    def _show_site(self, site: Site, is_building: bool) -> None:
        state = (
            f"{site.inside:,} of {site.room:,} places taken"
            if site.room
            else "Closed"
            if site.is_closed
            else self._hitch_text(site.hitch)
        )
        self.doing.setText(
            f"{state}. {site.queue:,} queueing, {counted(site.served, 'visit')} so far."
            if is_building
            else f"At {site.x}, {site.y}."
        )
        self.meters.show_levels([("Dirt", site.dirt, 0, 100, theme.WARNING)] * is_building)
        self.shut.setText("Open" if site.is_closed else "Close")
        if not self.price.hasFocus():
            self.price.setValue(site.price)

    def _hitch_text(self, hitch: ClosureReason | None) -> str:
        content = self._world.content
        match hitch:
            case ("hours", _):
                return "Out of hours"
            case ("incident", str(key)):
                return f"Shut by {quoted(name_of(content, INCIDENTS.name, key))}"
            case ("staff", str(key)):
                return f"Nobody serves here: it needs staff in {quoted(name_of(content, ZONES.name, key))}"
            case ("staff", None):
                return "Nobody serves here: staff are hired for a zone, and its entrance is in none"
        return "Not serving yet"

    def _show_staff(self, person: Person, duty: str) -> None:
        content = self._world.content
        self.doing.setText(
            "On the way to work." if len(person.path) > 1 else "Serving." if duty == "serve" else "Cleaning."
        )
        self.meters.show_levels([])
        if not self.zone.view().isVisible():
            self.zone.clear()
            for key in sorted(content[ZONES]):
                self.zone.addItem(name_of(content, ZONES.name, key), key)
            self.zone.setCurrentIndex(self.zone.findData(person.zone))

    def _show_guest(self, person: Person, frame: Frame) -> None:
        content = self._world.content
        names = {site.handle: name_of(content, BLUEPRINTS.name, site.blueprint) for site in frame.sites}
        doing = _DOING.get(person.phase, "Standing").format(names.get(person.target or 0, ""))
        doing += f", {counted(len(person.path) - 1, 'tile')} to go" if len(person.path) > 1 else ""
        has = [
            f"{name_of(content, RESOURCES.name, key)} {amount:,}" for key, amount in person.resources.items()
        ]
        has += [name_of(content, STATUSES.name, key) for key in person.statuses]
        self.doing.setText(f"{doing}. {listed(has, 'and')}")
        stats = [
            (name_of(content, STATS.name, key), person.stats[key], stat.min, stat.max, theme.GOOD)
            for key, stat in sorted(content[STATS].items())
        ]
        needs = [
            (name_of(content, NEEDS.name, key), person.stats[key], 0, 100, theme.HEAT)
            for key in sorted(content[NEEDS])
        ]
        self.meters.show_levels([*stats, *needs])
        is_now = person.considered_at == frame.tick
        self._scored.setText(
            (
                "As things stand" if is_now else f"Its choice at {time_text(content, person.considered_at)}"
            ).upper()
        )
        if person.considered != self._listed:
            self._listed, scrolled = person.considered, self.scores.verticalScrollBar().value()
            self.scores.clear()
            for score in person.considered[:_MOST_CONSIDERED]:
                figures = [
                    f"{value:.0f}"
                    for value in (
                        score.total,
                        score.need,
                        0 - score.walk,
                        0 - score.price,
                        0 - score.queue,
                        score.whim,
                    )
                ]
                item = self.scores.add_row(
                    [names.get(score.site, "Demolished"), *([] if score.bar else figures)]
                )
                if score.bar:
                    item.setText(0, f"{item.text(0)}: {score.bar}")
                    item.setFirstColumnSpanned(True)
                    item.setForeground(0, theme.MUTED)
            self.scores.verticalScrollBar().setValue(scrolled)

    def _command(self, name: str, **params: object) -> None:
        if subject := self._subject:
            self._world.command(name, entity=subject.placement or subject.handle, **params)

    def _set_price(self) -> None:
        if isinstance(self._subject, Site) and self.price.value() != self._subject.price:
            self._command("set_price", price=self.price.value())

    def _toggle_shut(self) -> None:
        self._command("open" if isinstance(self._subject, Site) and self._subject.is_closed else "close")
