"""Why a building that the player has not closed serves nobody."""

from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.modules.terrain import Walking
from storyproof.kinds.world.playtest.frames import ClosureReason
from storyproof.kinds.world.schema import INCIDENTS


def hitch_of(now: Now, slot: int) -> ClosureReason | None:
    """None also where the cause has gone, and the building opens at the next beat."""
    plan, number = now.plan, now["blueprint"][slot]
    if (building := plan.blueprints[number].building) is None or "buildings" not in plan.modules:
        return None
    if not now.holds(building.open_when):
        return ClosureReason("hours")
    for key, incident in sorted(plan.content[INCIDENTS].items()) if "incidents" in plan.modules else ():
        if plan.ids["blueprints"][number] in (incident.closes or ()) and now.read(f"during.{key}"):
            return ClosureReason("incident", key)
    if building.staff_needed and "staff" in plan.modules:
        layout = Walking.of(plan).layout(now)
        zone = layout.zone[layout.index[slot]]
        return ClosureReason("staff", plan.ids["zones"][zone] if zone else None)
    return None
