"""What a designer is told of a building that serves nobody, and of a misspelt condition."""

import pytest

from storyproof.kinds.world.playtest.frames import Order
from storyproof.kinds.world.playtest.host import Host
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import check_content, errors_in
from tests.support.stories import content_of
from tests.support.worlds import lane, when

STORM = {"storm": {"chance": 100, "closes": ["kiosk"]}}


@pytest.mark.parametrize(
    ("raw", "hitch"),
    [
        (lane(), None),
        (lane({"openWhen": when("hour >= 20")}), ("hours", None)),
        (lane(incidents=STORM), ("incident", "storm")),
        (lane({"staffNeeded": 1}), ("staff", "bar")),
        (lane({"staffNeeded": 1}, map={"zones": [".*8", "porch hall*3 . bar*3"]}), ("staff", None)),
    ],
)
def test_why_a_building_serves_nobody(raw, hitch):
    order = Order(restart=Playthrough("1", ()), ticks=70, seconds=60)
    sites = Host(lambda: None).carry_out(content_of(raw), order).sites
    assert {each.blueprint: each.hitch for each in sites} == {"gate": None, "kiosk": hitch}


@pytest.mark.parametrize(("typed", "hint"), [("lem", ""), ("kiosc", " Did you mean “served.kiosk”?")])
def test_only_a_like_id_is_suggested(typed, hint):
    content = content_of(lane(objectives={"sell": {"condition": when(f"served.{typed} >= 1")}}))
    (finding,) = errors_in(check_content(content, 1))
    assert finding.message == f"There is no blueprint called “{typed}”.{hint}"
