"""What a player of the world sees and can do: objectives, building, hiring and zones."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QPushButton, QWidget

from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.frames import Frame
from storyproof.kinds.world.schema import BLUEPRINTS, OBJECTIVES, WORLD, ZONES, Blueprint
from storyproof.model.content import STRINGS, Content
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    boxed,
    button,
    caption,
    clear,
    column,
    glyph,
    heading,
    label,
    tooltip,
    top_row,
)
from storyproof_studio.widgets.icons import icon, known_icon


class ManagementControls(QWidget):
    def __init__(self, world: WorldSession) -> None:
        super().__init__()
        self._world = world
        self._content: Content | None = None
        self._met: frozenset[str] | None = None
        self._objectives, self._offers = column(spacing=2), column(spacing=theme.TIGHT + 2)
        self.builds: dict[str, QPushButton] = {}
        self.zones: dict[str, QCheckBox] = {}
        self.setLayout(column(self._objectives, self._offers))

    def show_picture(self, frame: Frame) -> None:
        content = self._world.content
        if content is not self._content:
            self._content, self._met = content, None
            self._offer(content)
        if frame.objectives_met != self._met:
            self._met = frame.objectives_met
            self._list_objectives(content, self._met)
        for key, build in self.builds.items():
            build.setChecked(key == self._world.building)
        for key, tick in self.zones.items():
            most = content[ZONES][key].capacity
            crowd = f"{frame.crowds[key]:,}" + (f" of {most:,}" if most else "")
            hours = ", out of hours" if key in frame.resting_zones else ""
            tick.setText(caption(f"{name_of(content, ZONES.name, key)[:30]} ({crowd}{hours})"))
            tick.setChecked(key not in frame.closed_zones)

    def _list_objectives(self, content: Content, met: frozenset[str]) -> None:
        clear(self._objectives)
        objectives = sorted(content[OBJECTIVES].items(), key=lambda pair: (pair[1].optional, pair[0]))
        if objectives:
            self._objectives.addWidget(heading("Objectives"))
        for key, objective in objectives:
            mark = (
                glyph("check-circle", theme.GOOD, 15)
                if key in met
                else glyph("circle-outline", theme.FAINT, 15)
            )
            words = label(name_of(content, OBJECTIVES.name, key) + " (optional)" * objective.optional)
            words.setToolTip(tooltip(content[STRINGS].get(objective.description_key or "", "")))
            line = top_row(mark, words)
            line.setStretchFactor(words, 1)
            self._objectives.addWidget(boxed(line))

    def _offer(self, content: Content) -> None:
        clear(self._offers)
        modules, blueprints = content.one(WORLD).modules, sorted(content[BLUEPRINTS].items())
        self.builds = {
            key: self._offer_of(content, key, blueprint, blueprint.building.cost)
            for key, blueprint in blueprints
            if "buildings" in modules and blueprint.building and blueprint.building.cost is not None
        }
        for key, build in self.builds.items():
            build.setCheckable(True)
            build.clicked.connect(partial(self._hold, key))
        hires = {
            key: self._offer_of(content, key, blueprint, blueprint.staff.cost)
            for key, blueprint in blueprints
            if blueprint.staff and "staff" in modules and content[ZONES]
        }
        for key, hire in hires.items():
            hire.setMenu(menu := QMenu(hire))
            for zone in sorted(content[ZONES]):
                menu.addAction(
                    caption(f"For {name_of(content, ZONES.name, zone)}"),
                    partial(self._world.command, "hire", blueprint=key, zone=zone),
                )
        self.zones = {key: QCheckBox() for key in sorted(content[ZONES]) if "zones" in modules}
        for key, tick in self.zones.items():
            tick.setAccessibleName(f"{name_of(content, ZONES.name, key)} is open")
            tick.clicked.connect(partial(self._toggle_zone, key))
        sections: tuple[tuple[str, list[QWidget], int], ...] = (
            ("Build", [*self.builds.values()], 2),
            ("Hire", [*hires.values()], 2),
            ("Zones that are open", [*self.zones.values()], 1),
        )
        for title, widgets, across in (section for section in sections if section[1]):
            grid = QGridLayout()
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setSpacing(theme.TIGHT)
            for number, widget in enumerate(widgets):
                grid.addWidget(widget, *divmod(number, across))
                grid.setColumnStretch(number % across, 1)
            self._offers.addWidget(heading(title))
            self._offers.addWidget(boxed(grid))

    def _offer_of(self, content: Content, key: str, blueprint: Blueprint, cost: int) -> QPushButton:
        name = name_of(content, BLUEPRINTS.name, key)
        offer = button(f"{name if len(name) <= 18 else name[:17] + '…'} · {cost:,}", lambda: None)
        offer.setAccessibleName(name)
        offer.setProperty("role", "offer")
        offer.setIcon(icon(known_icon(blueprint.icon)))
        offer.setMinimumWidth(60)
        offer.setToolTip(tooltip(f"{name}. {content[STRINGS].get(blueprint.description_key or '', '')}"))
        return offer

    def _hold(self, key: str, _checked: bool = False) -> None:
        self._world.hold(None if self._world.building == key else key)

    def _toggle_zone(self, key: str, _checked: bool = False) -> None:
        self._world.command("open" if self.zones[key].isChecked() else "close", zone=key)
