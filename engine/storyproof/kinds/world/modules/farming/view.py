"""What a farmer sees and is offered."""

import re
from collections.abc import Iterator
from dataclasses import replace

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.module import Module
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import WorldState
from storyproof.kinds.world.kernel.tick import refusals
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.modules.farming.fields import Fields
from storyproof.kinds.world.modules.farming.vehicles import FIELD, REAPING, TOOL, Vehicles
from storyproof.kinds.world.modules.farming.weather import WeatherCycle
from storyproof.kinds.world.notices import refusal_text
from storyproof.kinds.world.places import name_of
from storyproof.model.content import STRINGS, Content
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Offer, Paragraph, Scene, Stat, View
from storyproof.text.messages import message


def _filled_message(content: Content, code: str, **values: object) -> str:
    text = message(content[STRINGS], code, MESSAGES)
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), text)


class FarmView(Module):
    name = "farm_view"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.formulas = {"view": self._view}

    def _name(self, table: str, number: int) -> str:
        return name_of(self.plan.content, table, self.plan.ids[table][number])

    def _vehicle_name(self, now: Now, who: int) -> str:
        """Vehicles of one blueprint are numbered, so that the player can tell which to stop."""
        blueprint, vehicles = now["blueprint"][who], now.living(Vehicles.of(self.plan).is_vehicle)
        name, alike = self._name("blueprints", blueprint), vehicles[now["blueprint"][vehicles] == blueprint]
        return f"{name} {alike.tolist().index(who) + 1}" if len(alike) > 1 else name

    def _view(self, now: Now, view: View, state: WorldState) -> View:
        content, degrees, labels = self.plan.content, now.read("temperature"), dict(self._offers(now))
        stats = [
            Stat(
                "temperature",
                _filled_message(content, "temperature"),
                degrees,
                _filled_message(content, "degrees", amount=degrees),
            )
        ]
        for key in self.plan.ids["crops"]:
            amount = now.read(f"yield.{key}")
            stats.append(Stat(f"yield.{key}", name_of(content, "crops", key), amount, str(amount)))
        offers = (
            Offer(key, label, refusal_text(content, why) if why else None)
            for (key, label), why in zip(
                labels.items(), refusals(self.plan, state, map(Action, labels)), strict=True
            )
        )
        return replace(
            view,
            scene=Scene((*view.scene.paragraphs, *map(Paragraph, self._lines(now)))),
            choices=() if state.outcome else (*offers, *view.choices),
            stats=(*view.stats, *stats),
        )

    def _lines(self, now: Now) -> Iterator[str]:
        content, fields = self.plan.content, Fields.of(self.plan)
        if key := WeatherCycle.of(self.plan).key(now):
            yield _filled_message(
                content, "sky", name=name_of(content, "weathers", key), amount=now.read("temperature")
            )
        for zone in fields.fields:
            bare, growing, ripe = fields.tally(now, zone)
            yield _filled_message(
                content, "field_state", name=self._name("zones", zone), bare=bare, growing=growing, ripe=ripe
            )
        for who in now[FIELD].nonzero()[0].tolist():
            yield _filled_message(
                content,
                "vehicle_harvesting" if now[TOOL][who] == REAPING else "vehicle_sowing",
                name=self._vehicle_name(now, who),
                field=self._name("zones", now[FIELD][who]),
            )

    def _offers(self, now: Now) -> Iterator[tuple[str, str]]:
        content, ids, fields = self.plan.content, self.plan.ids, Fields.of(self.plan)
        for zone in fields.fields:
            (bare, _, ripe), key, field = (
                fields.tally(now, zone),
                ids["zones"][zone],
                self._name("zones", zone),
            )
            if ripe:
                yield f"harvest:{key}", _filled_message(content, "offer_harvest", field=field)
            for crop in ids["crops"] if bare else ():
                yield (
                    f"sow:{key}:{crop}",
                    _filled_message(content, "offer_sow", field=field, crop=name_of(content, "crops", crop)),
                )
        # Every vehicle is a placement, so its slot is its placement's number.
        for who in now.living(Vehicles.of(self.plan).is_vehicle).tolist():
            if Vehicles.of(self.plan).is_busy(now, who) and who < len(ids["placements"]):
                yield (
                    f"halt:{ids['placements'][who]}",
                    _filled_message(content, "offer_halt", name=self._vehicle_name(now, who)),
                )
