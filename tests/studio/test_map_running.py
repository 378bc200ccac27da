"""A run on the map."""

import numpy as np
from PySide6.QtCore import QPointF

from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.ground import Ground
from storyproof.kinds.world.modules.utility import INSIDE, QUEUEING, WALKING
from storyproof.kinds.world.playtest.frames import People
from storyproof_studio.kinds.world.map.crowd import origins, spots_of
from storyproof_studio.kinds.world.map.scene import MapScene
from tests.support.mapping import Mapper


def test_watching_building_and_no_painting(writer):
    mapper = Mapper(writer)
    mapper.take("terrain", "Sand")
    mapper.run_until(lambda frame: frame.figures["guests"] > 2)
    world, canvas = mapper.world, mapper.canvas
    mapper.drag((25, 3), (30, 3))
    writer.press("Ctrl+A")
    assert mapper.notices[-1].startswith("Painting is off") and not writer.document.is_modified

    at = canvas.live.positions()[-1]
    writer.click(canvas, canvas.camera.to_view(QPointF(at.real, at.imag)))
    mapper.wait_for(lambda: world.frame.watched)
    assert world.watched in world.frame.people.handle
    mapper.click((10, 12))
    assert [each.placement for each in world.frame.sites if each.handle == world.watched] == ["kiosk"]
    mapper.click((35, 25))
    assert world.watched is None

    world.hold("kiosk")
    assert mapper.hover((20, 14)) == "This ground cannot be built on."
    mapper.click((20, 14))
    mapper.wait_for(lambda: mapper.notices[-1] == "This ground cannot be built on.")
    grass = mapper.color_at((31, 6))
    writer.press("R")
    mapper.click((30, 5))
    mapper.wait_for(lambda: ("kiosk", 30, 4, 1) in [each[1:5] for each in world.frame.sites])
    writer.press("Escape")
    assert world.building is None and mapper.color_at((31, 6)) != grass

    park = mapper.color_at((16, 10))
    world.command("close", zone="park")
    world.show_heat(True)
    mapper.wait_for(lambda: world.frame.heat is not None)
    assert mapper.color_at((16, 10)) != park and "Where guests have been" in mapper.overlay()
    writer.click("Stop and edit")
    mapper.click((25, 3))
    assert mapper.tiles("sand") == {(25, 3)} and mapper.color_at((31, 6)) == grass


def test_people_are_matched_by_handle_queues_spread_and_those_inside_are_hidden(look):
    content = starter_world("Fair")
    scene = MapScene.of(content, Ground(content))

    def spots(*people):
        handle, x, y, phase = np.array(people).T
        return spots_of(People(handle, x, y, np.zeros_like(x), phase), scene)

    before = spots((9, 5, 14, WALKING), (2, 1, 14, WALKING), (4, 11, 14, INSIDE))
    now = spots((9, 6, 14, WALKING), (4, 11, 14, WALKING), (12, 0, 14, WALKING))
    assert before.handle.tolist() == [2, 9]
    assert np.allclose(now.at - origins(now, before), [0, 1, 0])
    queue = spots(*((handle, 11, 14, QUEUEING) for handle in range(20))).at
    assert len(set(queue.round(1))) == 20 and queue.imag.min() >= 14.5
