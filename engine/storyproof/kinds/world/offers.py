"""What a world's player can do: waits to pick, and actions to fill in."""

from collections.abc import Callable, Iterator

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import WorldState, handles
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.modules.routes import DIRECTIONS
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import BLUEPRINTS, ZONES, Blueprint
from storyproof.model.content import STRINGS
from storyproof.runtime.action_forms import Form, Option, Param
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Offer
from storyproof.text.messages import message

ADVANCE = "advance"
_WAIT_MINUTES = {"wait_hour": 60, "wait_day": 24 * 60}


def waits(plan: Plan) -> tuple[Offer, ...]:
    return tuple(Offer(code, message(plan.content[STRINGS], code, MESSAGES)) for code in _WAIT_MINUTES)


def in_ticks(plan: Plan, action: Action) -> Action:
    """Turns a wait into the `advance` action that it stands for."""
    minutes = _WAIT_MINUTES.get(action.id)
    return Action(ADVANCE, {"ticks": minutes * plan.minute}) if minutes else action


def forms_of(plan: Plan, state: WorldState) -> Iterator[Form]:
    """Leaves out the forms that have nothing to act on."""
    now = Now.of(plan, state)
    zones = tuple(Option(key, name_of(plan.content, ZONES.name, key)) for key in sorted(plan.content[ZONES]))
    zone = _one_of("zone", zones)
    building = _one_of("entity", _entities(now, lambda blueprint: blueprint.building is not None))
    worker = _one_of("entity", _entities(now, lambda blueprint: blueprint.staff is not None))
    vehicle = _one_of("entity", _entities(now, lambda blueprint: blueprint.vehicle is not None))
    way = _one_of("direction", tuple(Option(direction, direction) for direction in DIRECTIONS))
    crop = _one_of(
        "crop", tuple(Option(key, name_of(plan.content, "crops", key)) for key in plan.ids["crops"])
    )
    buildable = _one_of(
        "blueprint", _priced(plan, lambda blueprint: blueprint.building.cost if blueprint.building else None)
    )
    hirable = _one_of(
        "blueprint", _priced(plan, lambda blueprint: blueprint.staff.cost if blueprint.staff else None)
    )
    x, y = Param("x", f"0 to {plan.world.width - 1}"), Param("y", f"0 to {plan.world.height - 1}")
    if "wait" not in plan.commands:
        yield Form(ADVANCE, (Param("ticks", f"{60 * plan.minute} to the hour"),))
    shuttable = (building, zone if "zones" in plan.modules else None)
    forms: tuple[tuple[str, *tuple[Param | None, ...]], ...] = (
        ("build", buildable, x, y, Param("turns", "quarters clockwise, 0 to 3", optional=True)),
        ("demolish", building),
        ("set_price", building, Param("price", "0 or more")),
        *((name, param) for name in ("open", "close") for param in shuttable),
        ("hire", hirable, zone),
        ("assign", worker, zone),
        ("fire", worker),
        ("drive", vehicle, way, Param("tiles", "1 or more", optional=True)),
        ("drive", vehicle, zone),
        ("turn", vehicle, way),
        ("lower", vehicle, crop),
        ("lower", vehicle),
        ("halt", vehicle),
    )
    for form in forms:
        name, params = form[0], form[1:]
        if name in plan.commands and all(params):
            yield Form(name, tuple(filter(None, params)))


def _one_of(name: str, options: tuple[Option, ...]) -> Param | None:
    return Param(name, options=options) if options else None


def _priced(plan: Plan, cost_of: Callable[[Blueprint], int | None]) -> tuple[Option, ...]:
    costs = zip(plan.ids["blueprints"], map(cost_of, plan.blueprints), strict=True)
    return tuple(
        Option(key, f"{name_of(plan.content, BLUEPRINTS.name, key)}, costs {cost:,}")
        for key, cost in costs
        if cost is not None
    )


def _entities(now: Now, is_wanted: Callable[[Blueprint], bool]) -> tuple[Option, ...]:
    plan, options = now.plan, []
    for slot in now.living(plan.per_blueprint(is_wanted, bool)):
        name = name_of(plan.content, BLUEPRINTS.name, plan.ids["blueprints"][now["blueprint"][slot]])
        x, y = plan.cells.tile(int(now["cell"][slot]))
        options.append(Option(int(handles(now.arrays, slot)), f"{name} at {x}, {y}"))
    return tuple(options)
