"""A farm in the Playtest panel: its fields, and the vehicle or the tile that was clicked."""

from functools import partial

from PySide6.QtWidgets import QLabel, QMenu, QToolButton, QWidget

from storyproof.base.wording import counted, listed
from storyproof.kinds.world.farming.schema import CROPS
from storyproof.kinds.world.ground import Ground, Tile
from storyproof.kinds.world.modules.farming.fields import DEAD, RIPE, SEED, STUBBLE, Plot
from storyproof.kinds.world.modules.routes import DIRECTIONS
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.farm_status import Farm, VehicleStatus
from storyproof.kinds.world.playtest.frames import Frame, Person
from storyproof.kinds.world.schema import BLUEPRINTS, TERRAINS, WORLD, ZONES
from storyproof.model.content import Content
from storyproof_studio.kinds.world.session import WorldSession
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.charts import Meters
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    caption,
    chip,
    clear,
    column,
    heading,
    icon_button,
    label,
    named,
    row,
)

_ARROWS = dict(zip(DIRECTIONS, ("arrow-up", "arrow-right", "arrow-down", "arrow-left"), strict=True))


def _with_menu(words: str, icon_name: str) -> tuple[QToolButton, QMenu]:
    tool = chip(words, lambda: None, icon_name=icon_name)
    tool.setMenu(menu := QMenu(tool))
    tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return tool, menu


def _names(content: Content, table: str) -> dict[str, str]:
    return {key: name_of(content, table, key) for key in sorted(content.tables.get(table, {}))}


class FarmCard(QWidget):
    """The vehicle or the tile that was clicked."""

    def __init__(self, world: WorldSession) -> None:
        super().__init__()
        self._world = world
        self._vehicle: Person | None = None
        self._ground: tuple[Content, Ground] | None = None
        self.title, self.doing = label(font=theme.ui_font(1.1, bold=True)), label(role="muted")
        self.meters = Meters("Growth")
        work, self._work = _with_menu("Work", "barley")
        self._work.aboutToShow.connect(self._offer_work)
        arrows = (
            icon_button(name, f"Drive {way}", partial(self._command, "drive", direction=way))
            for way, name in _ARROWS.items()
        )
        halt = chip("Halt", partial(self._command, "halt"), "Stop, and raise the tool.", "stop")
        self._controls = boxed(row(*arrows, STRETCH, work, halt, spacing=0))
        top = row(self.title, icon_button("close", "Stop watching", lambda: world.watch(None)))
        top.setStretch(0, 1)
        parts = top, self.doing, self.meters, self._controls
        self.setLayout(row(boxed(column(*parts, margin=theme.GAP, spacing=theme.TIGHT), "card")))

    def show_picture(self, frame: Frame) -> None:
        world, farm, person = self._world, frame.farm or Farm(None), frame.watched
        self._vehicle = (
            person if person and person.handle == world.watched and person.handle in farm.vehicles else None
        )
        plot = farm.plot if farm.plot and farm.plot[0] == world.tile else None
        self.setVisible(bool(self._vehicle or plot))
        self._controls.setVisible(self._vehicle is not None)
        if self._vehicle:
            self._show_vehicle(self._vehicle, farm.vehicles[self._vehicle.handle])
        elif plot:
            self._show_plot(*plot)

    def _show_vehicle(self, person: Person, vehicle: VehicleStatus) -> None:
        content = self._world.content
        self.title.setText(name_of(content, BLUEPRINTS.name, person.blueprint))
        crop, where = (
            vehicle.crop and name_of(content, CROPS.name, vehicle.crop),
            "{}, {}".format(*vehicle.tile),
        )
        if vehicle.field:
            field = name_of(content, ZONES.name, vehicle.field)
            doing = f"Sowing {field} with {crop}" if crop else f"Harvesting {field}"
        else:
            doing = "Driving to {}, {}".format(*vehicle.target) if vehicle.target else "Standing"
            doing += f", set to sow {crop}" if crop else ", set to harvest" * vehicle.is_reaping
        self.doing.setText(
            f"{doing}. It is at {where}, facing {DIRECTIONS[vehicle.facing]}, and works "
            f"{counted(vehicle.width, 'tile')} across. The arrow keys drive it."
        )
        self.meters.show_levels([])

    def _show_plot(self, tile: Tile, plot: Plot) -> None:
        content, (x, y) = self._world.content, tile
        if not self._ground or self._ground[0] is not content:
            self._ground = content, Ground(content)
        ground = self._ground[1]
        terrain, zone = ground.terrains[ground.terrain[y, x]], ground.zones[ground.zone[y, x]]
        soil = content[TERRAINS][terrain].soil if terrain in content[TERRAINS] else None
        name = name_of(content, TERRAINS.name, terrain) if ground.terrain[y, x] else "No ground"
        self.title.setText(
            f"{name} at {x}, {y}" + f", in {name_of(content, ZONES.name, zone)}" * bool(ground.zone[y, x])
        )
        crop, sown = content[CROPS].get(plot.crop or ""), name_of(content, CROPS.name, plot.crop or "")
        state = {
            0: "Bare",
            STUBBLE: f"{sown}, harvested",
            DEAD: f"{sown}, withered",
            SEED: f"{sown}, just sown",
            RIPE: f"{sown}, ripe for {counted(plot.hours_ripe, 'hour')}",
        }.get(plot.stage, f"{sown}, growing")
        self.doing.setText(
            f"{state}. The soil's fertility is {soil.fertility}%, and it holds {soil.moisture}% of the rain."
            if soil
            else "It has no soil, so nothing grows here."
        )
        needs = (
            (("Degree-days", plot.warmth, crop.warmth), ("Rain, mm", plot.rain, crop.rain)) if crop else ()
        )
        self.meters.show_levels(
            [
                (f"{title} of {most:,}", had, 0, most, color)
                for (title, had, most), color in zip(needs, (theme.HEAT, theme.ACCENT), strict=False)
                if most and plot.stage >= SEED
            ]
        )

    def _offer_work(self) -> None:
        content, menu = self._world.content, self._work
        menu.clear()
        if not (part := self._vehicle and content[BLUEPRINTS][self._vehicle.blueprint].vehicle):
            return
        crops = _names(content, CROPS.name) if part.sows else {}
        for zone, field in _names(content, ZONES.name).items():
            if content[ZONES][zone].field:
                jobs = menu.addMenu(caption(field))
                jobs.addAction("Drive there", partial(self._command, "drive", zone=zone))
                for crop, name in crops.items():
                    jobs.addAction(
                        caption(f"Sow {name}"), partial(self._command, "sow", zone=zone, crop=crop)
                    )
                if part.harvests:
                    jobs.addAction("Harvest", partial(self._command, "harvest", zone=zone))
        menu.addSeparator()
        for crop, name in crops.items():
            menu.addAction(caption(f"Sow {name} as it drives"), partial(self._command, "lower", crop=crop))
        if part.harvests:
            menu.addAction("Harvest as it drives", partial(self._command, "lower"))

    def _command(self, name: str, **params: object) -> None:
        if self._vehicle:
            self._world.command(name, entity=self._vehicle.placement or self._vehicle.handle, **params)


class FieldList(QWidget):
    def __init__(self, world: WorldSession) -> None:
        super().__init__()
        self._world = world
        self._content: Content | None = None
        self._lines, self.yields = column(spacing=2), label(role="muted")
        self.fields: dict[str, tuple[QLabel, QToolButton, QToolButton]] = {}
        self.setLayout(column(heading("Fields"), self._lines, self.yields, spacing=theme.TIGHT))

    def show_picture(self, frame: Frame) -> None:
        content, farm = self._world.content, frame.farm
        self.setVisible(bool(farm and (farm.tallies or farm.yields)))
        if not farm:
            return
        if content is not self._content:
            self._content = content
            clear(self._lines)
            self.fields = {key: self._add_field(content, key) for key in farm.tallies}
        for key, (state, sow, harvest) in self.fields.items():
            counts = zip(farm.tallies[key], ("bare", "growing", "ripe"), strict=True)
            state.setText(", ".join(f"{count:,} {word}" for count, word in counts if count) or "No soil")
            sow.setEnabled(bool(farm.tallies[key][0] and content[CROPS]) and not frame.outcome)
            harvest.setEnabled(bool(farm.tallies[key][2]) and not frame.outcome)
        brought = (
            f"{amount:,} of {name_of(content, CROPS.name, key)}"
            for key, amount in farm.yields.items()
            if amount
        )
        self.yields.setText(f"Harvested: {listed(brought, 'and') or 'nothing yet'}.")

    def _add_field(self, content: Content, key: str) -> tuple[QLabel, QToolButton, QToolButton]:
        name, state = name_of(content, ZONES.name, key), label(role="muted")
        sow, menu = _with_menu("Sow", "seed-outline")
        for crop, words in _names(content, CROPS.name).items():
            menu.addAction(caption(words), partial(self._world.command, "sow", zone=key, crop=crop))
        harvest = chip("Harvest", partial(self._world.command, "harvest", zone=key), icon_name="barley")
        line = row(
            column(label(name), state, spacing=0),
            named(sow, f"Sow {name}"),
            named(harvest, f"Harvest {name}"),
            spacing=0,
        )
        line.setStretch(0, 1)
        self._lines.addWidget(boxed(line))
        for button in (sow, harvest):
            button.setVisible("vehicles" in content.one(WORLD).modules)
        return state, sow, harvest
