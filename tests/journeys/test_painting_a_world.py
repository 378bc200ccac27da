"""Paint two zones, wall one off, see the finding, mend it and run it."""

import pytest

from storyproof.kinds.world.schema import ZONES
from tests.support.mapping import Mapper, box


@pytest.mark.slow
def test_painting_a_world(writer):
    mapper = Mapper(writer)
    writer.click("The zones layer")
    for name, corners in (("Meadow", ((3, 21), (16, 25))), ("Walled garden", ((27, 10), (35, 18)))):
        writer.click("Add zone")
        writer.type(name)
        writer.click("Rectangle")
        assert mapper.canvas.hasFocus()
        mapper.drag(*corners)
    assert mapper.palette() == ["Meadow", "Park", "Walled garden"]
    assert mapper.tiles("walled_garden") == box(27, 10, 35, 18)
    mapper.take("objects", "Kiosk")
    mapper.click((31, 12))
    assert writer.problems(tier=2) == []

    mapper.take("terrain", "Wall")
    writer.press("Q", "H")
    mapper.drag((26, 9), (36, 19))
    assert sorted(writer.problems(tier=2)) == ["unreachable_entrance", "unreachable_zone"]
    label = mapper.canvas.camera.to_view(mapper.canvas.spots["walled_garden"])
    assert mapper.hover(label) == "Zone “Walled garden”: Nobody can walk to it from a spawn."
    assert "No guest can walk to its entrance" in mapper.hover((31, 12))
    writer.press("Z")
    mapper.overlay()
    assert [link[:2] for link in mapper.canvas.overlay.answer.links] == [("meadow", "park")]

    mapper.take("terrain", "Path")
    writer.press("L")
    mapper.drag((23, 14), (31, 14))
    assert writer.problems(tier=2) == []
    assert mapper.hover(label) == ""
    mapper.overlay()
    assert len(mapper.canvas.overlay.answer.links) == 3

    writer.press("S")
    mapper.click((11, 12))
    writer.press("Delete")
    mapper.run_until(lambda frame: any(site.served for site in frame.sites))
    assert set(mapper.world.frame.crowds) == set(writer.content[ZONES])
    writer.click("Stop and edit")
    assert mapper.canvas.live is None
