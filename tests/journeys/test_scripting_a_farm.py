"""A tester records a sowing, writes the rest of the script, keeps it, and finds what a later edit breaks."""

import pytest

from storyproof.kinds.world.farming.schema import CROPS
from storyproof.project.folder import create_project
from tests.support.adventures import cond
from tests.support.commands import run
from tests.support.farms import farm
from tests.support.scripting import Scripter
from tests.support.stories import content_of


@pytest.mark.slow
def test_a_farm_is_won_by_a_script(writer):
    folder = writer.folder / "farm"
    create_project(folder, content_of(farm(objectives={"rich": {"condition": cond("yield.oats >= 18")}})))
    tester = Scripter(writer, folder, "A harvest")
    writer.click("Record")
    tester.says("Recording.")
    tester.from_menu("Sow Plot", "Oats")
    tester.wait_for(tester.steps)
    writer.click("Stop recording")
    tester.add("Until")
    writer.fill("Condition", "ripe == 6")
    tester.add("Farming", "Harvest a field")
    writer.pick("Who", "Tractor")
    tester.add("Wait")
    tester.add("Expect a win")
    writer.click("Seed and limit")
    writer.fill("Gives up after", "600")
    writer.pick("Speed of the script", "Max")
    writer.press("F7")
    tester.says("The script ran to its end.")
    writer.click("Keep the result")
    writer.press("Ctrl+S")
    writer.settle()
    assert run("test", folder).stdout == "ok      a_harvest.json\n1 playtest, none failing.\n"

    tester = Scripter(writer, folder)
    writer.document.selection.reveal(CROPS.place("oats"))
    writer.fill("Name", "Rye")
    writer.fill("Seed costs", "30")
    writer.tab("Saved playtests")
    writer.click("Replay all")
    assert "step 2, “Wait until ripe == 6”" in writer.rows("Playtests")[0]
    writer.click("Open")
    assert tester.steps() == [
        "1 Sow Plot with Rye (order only)",
        "2 Wait until ripe == 6",
        "3 Tractor: Harvest Plot",
        "4 Wait 10 ticks",
        "5 Expect the game to be won",
    ]
    tester.says("It failed at step 2. It is still going after 600 ticks")
