"""A full field of 300 × 300, in ticks a second and in frames: .venv/bin/python -m benchmarks.fields"""

import hashlib
import os
import statistics
import time
from array import array
from dataclasses import replace

from storyproof import new_game
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.tick import next_tick
from storyproof.validation.campaign_json import read_campaign, starter_envelope
from storyproof.validation.validator import playable_campaign

SIDE, VEHICLES, WIDTH, STRIP = 300, 8, 3, 24
WARM_UP, TIMED = 120, 2880


def full_field():
    """Every tile is sown at the start. A strip ripens in an hour, so that the vehicles have work."""
    tables = {
        "terrains": {"loam": {"color": "#8a6746", "pattern": "sand", "soil": {}}},
        "zones": {
            "slow": {"field": {"crop": "wheat", "sown": True}},
            "quick": {"field": {"crop": "cress", "sown": True}},
        },
        "resources": {"coins": {}},
        "crops": {
            "wheat": {"warmth": 60, "frost": -20, "keeps": 48},
            "cress": {"base": -40, "warmth": 1, "rain": 0, "seed": 1, "price": 2},
        },
        "weathers": {"sun": {}, "rain": {"looks": "rain", "rain": 1}},
        "blueprints": {"tractor": {"icon": "tractor", "vehicle": {"width": WIDTH, "automatic": True}}},
    }
    strings = {key: key.capitalize() for table in tables.values() for key in table}
    top = (SIDE - STRIP) // 2
    content = {
        "descriptionKey": "campaign.description",
        "modules": ["day", "terrain", "economy", "weather", "fields", "vehicles"],
        "width": SIDE,
        "height": SIDE,
        "economy": {"currency": "coins"},
        **{
            name: {key: {"nameKey": key, **each} for key, each in table.items()}
            for name, table in tables.items()
        },
        "placements": {
            f"tractor_{number}": {"blueprint": "tractor", "x": 0, "y": top + WIDTH * number + 1}
            for number in range(VEHICLES)
        },
        "map": {
            "terrain": [f"loam*{SIDE}"] * SIDE,
            "zones": [f"{'quick' if top <= y < top + STRIP else 'slow'}*{SIDE}" for y in range(SIDE)],
        },
    }
    return read_campaign(starter_envelope("A full field", "world-graph", content, strings), "A full field")


class EngineField:
    def __init__(self):
        campaign = playable_campaign(full_field(), "The field")
        self.plan, self.state, self.worked = campaign.rules.plan, new_game(campaign, "1").inner, 0

    def step(self):
        self.state = next_tick(self.plan, self.state)
        self.worked += sum(event.kind in ("planted", "reaped") for event in self.state.events)

    def sown(self):
        now = Now.of(self.plan, self.state)
        return now.read("growing") + now.read("ripe")


class PlainField:
    """A loop over the tiles each hour, and a hash of them all at each tick. It has no money, no choice of
    weather and no paths to find, and it keeps no earlier state."""

    def __init__(self):
        self.stage, self.warmth, self.rain = (
            array("b", [1] * SIDE**2),
            *(array("i", [0] * SIDE**2) for _ in "ab"),
        )
        self.tick = self.worked = 0
        self.quick = range(SIDE * (SIDE - STRIP) // 2, SIDE * (SIDE + STRIP) // 2)

    def step(self):
        self.tick += 1
        for tile in range(SIDE**2) if self.tick % 60 == 0 else ():
            if self.stage[tile]:
                self.warmth[tile] += 12
                self.rain[tile] += 50
                needs = (12, 50) if tile in self.quick else (1440, 1000)
                self.stage[tile] = 1 + min(
                    6 * self.warmth[tile] // needs[0], 6 * self.rain[tile] // needs[1], 6
                )
        for number in range(VEHICLES):
            for row in range(WIDTH):
                tile = self.quick[(WIDTH * number + row) * SIDE + self.tick % SIDE]
                self.stage[tile], self.warmth[tile], self.rain[tile] = not self.stage[tile], 0, 0
            self.worked += 1
        self.hash = hashlib.sha256()
        for part in (self.stage, self.warmth, self.rain):
            self.hash.update(part)

    def sown(self):
        return SIDE**2 - self.stage.count(0)


def measure(name, field):
    """In the process's own time, so that other work on the machine counts for little."""
    for _ in range(WARM_UP):
        field.step()
    field.worked, seconds, sown = 0, [], []
    for tick in range(TIMED):
        start = time.process_time()
        field.step()
        seconds.append(time.process_time() - start)
        sown += [] if tick % 120 else [field.sown()]
    rate = TIMED / sum(seconds)
    tiles, working, slowest = statistics.mean(sown), field.worked / TIMED, 1000 * max(seconds)
    print(f"| {name} | {tiles:,.0f} | {working:.1f} | {rate:,.0f} | {slowest:.0f} |")
    return rate


def frames():
    """A frame is a new picture and its painting, on a canvas of 1600 × 1000, on a wet night."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QPointF
    from PySide6.QtWidgets import QApplication

    from storyproof.kinds.world.playtest.frames import Order
    from storyproof.kinds.world.playtest.host import Host
    from storyproof.runtime.playthrough import Playthrough
    from storyproof_studio.document.document import open_document
    from storyproof_studio.kinds.world.map.canvas import Canvas
    from storyproof_studio.widgets import theme

    application, content, host = QApplication([]), full_field(), Host(lambda: None)
    theme.set_up_look()
    theme.apply_theme("light")
    host.carry_out(content, Order(restart=Playthrough("1", ()), ticks=900, seconds=60))
    pictures = [host.carry_out(content, Order(ticks=1)) for _ in range(90)]
    document = open_document(content)
    canvas, world = Canvas(document), document.playtest
    canvas.resize(1600, 1000)
    canvas.show()
    print("\n| Pixels a tile | Median frame, ms | Slowest, ms |\n|---|---|---|")
    for zoom in (3, 8, 16, 48):
        canvas.look(canvas.camera.pinning(QPointF(150, 150), canvas.middle, zoom))
        times = []
        for frame in pictures:
            start = time.process_time()
            world.frame = replace(frame, farm=replace(frame.farm, weather="rain"))
            world.frame_changed.emit()
            application.processEvents()
            times.append(1000 * (time.process_time() - start))
        # The first frames draw the ground, which is then kept.
        print(f"| {zoom} | {statistics.median(times[30:]):.1f} | {max(times[30:]):.1f} |")
    document.close()


def main():
    print(f"| {TIMED:,} ticks | Tiles sown | Vehicles working | Ticks a second | Slowest, ms |")
    print("|---" * 5 + "|")
    engine, plain = measure("Engine", EngineField()), measure("A loop over the tiles", PlainField())
    print(f"\nThe engine is {engine / plain:.1f} times as fast as the baseline.")
    frames()


if __name__ == "__main__":
    main()
