"""A story whose scenes all look alike, so that a repeated press always finds a choice under it."""

from tests.support.stories import END, SHOWN, go, number, scene, story


def stairs(version="1.0.0", **migration):
    nodes = {
        "start": scene(go("up", "start", "step += 1"), go("leap", "start", "step += 10"), go("leave", "end")),
        "end": END,
    }
    strings = {"start": "Step {step}.", "start.up": "Up", "start.leap": "Leap", "start.leave": "Leave"}
    raw = story(nodes, {"step": number(0, min=0, max=99, **SHOWN)}, strings=strings | {"end": "Outside."})
    raw["campaign"] |= {"version": version} | ({"migration": migration} if migration else {})
    return raw
