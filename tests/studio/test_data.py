import json

from storyproof.kinds.story.schema import STORY, VARIABLES
from storyproof.model.content import STRINGS
from tests.support.stories import END, SHOWN, go, one_of, scene, story, text_of


def test_a_new_number(writer):
    writer.open(story())
    writer.click("Data")
    writer.click("Add variable")
    writer.type("coins\n")
    writer.fill("Starting number", "-2")
    writer.fill("Highest value", "9x")
    assert "Type a whole number." in writer.words_in(writer.workspace.data)
    assert writer.problems() == ["invalid_variable"]
    writer.press("Backspace")
    writer.click("Listed in the stats")
    coins = writer.content[VARIABLES]["coins"]
    assert (coins.initial, coins.max, writer.content[STRINGS][coins.label_key]) == (-2, 9, "Coins")
    assert writer.problems() == []


def test_renaming_a_variable_and_a_value_updates_conditions_and_texts(writer):
    nodes = {"start": scene(go("go", "end", "mood = calm", show="mood in [calm]")), "end": END}
    writer.open(
        story(
            nodes,
            {"mood": one_of("calm", "wary", **SHOWN)},
            strings={"end": "{mood, select, calm {Hm} other {Oh}}"},
        )
    )
    writer.click("Data")
    writer.fill("Value label", "At ease")
    writer.fill("Value", "cool\n")
    writer.fill("Variable name", "temper\n")
    assert (writer.find("Show if").text(), writer.find("Effects").text()) == (
        "temper in [cool]",
        "temper = cool",
    )
    assert writer.content[STRINGS]["end"] == "{temper, select, cool {Hm} other {Oh}}"
    assert writer.find("Value label").text() == "At ease"
    assert writer.problems() == []
    writer.press("Ctrl+Z")
    assert writer.find("Show if").text() == "mood in [cool]"


def test_achievements_cast_and_details(writer):
    writer.open(story())
    writer.click("Data")
    writer.tab("Achievements")
    writer.click("Add achievement")
    writer.type("Finisher")
    writer.fill("Condition", "turn > 0")
    writer.tab("Cast")
    writer.click("Add character")
    writer.type("Ann")
    writer.tab("Details")
    writer.fill("Title", "Toll & <b>Bridge</b>")
    writer.pick("Language", "Bulgarian")
    assert writer.problems() == []
    raw = json.loads(text_of(writer.content))
    assert (raw["catalog"]["title"], raw["catalog"]["locale"]) == ("Toll & <b>Bridge</b>", "bg")
    assert {"Finisher", "Ann"} <= set(raw["strings"].values())
    assert writer.window.windowTitle().startswith("Toll & <b>Bridge</b>")
    writer.tab("Achievements")
    writer.click("Delete this achievement")
    assert writer.content.one(STORY).achievements == ()
    assert writer.problems() == []
