"""The Data view's pages for sets, named values, phrases, tags, commands and the cast."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from storyproof.kinds.simulation.schema import GOALS
from storyproof.kinds.story.schema import CAST, COMMANDS, NODES, PHRASES, STORY, TAGS, VARIABLES
from storyproof.model.content import STRINGS
from tests.support.scenes import command, ending, formula, line, menu, set_of, tale, way
from tests.support.simulations import life, when
from tests.support.stories import content_of, one_of, story, text_of

GOLD = {"type": "int", "initial": 5}


def opened(writer, raw, tab):
    writer.open(raw)
    writer.click("Data")
    writer.tab(tab)
    return writer


def says(writer):
    return writer.words_in(writer.workspace.data)


def underlined(writer, name):
    return [mark.cursor.selectedText() for mark in writer.find(name).extraSelections()]


def uses(writer):
    writer.settle()
    return writer.rows("Where it is used")


def scene(*steps, **more):
    return tale({"start": menu(way("go", "end"), steps=steps), "end": ending()}, **more)


@pytest.mark.slow
def test_a_set_and_a_text_are_declared_and_used_in_the_fields(writer):
    opened(writer, scene(), "Variables").click("Add variable")
    writer.type("bag\n")
    writer.pick("Type", "A set, such as what is in a bag")
    for member in ("key", "rope"):
        writer.click("Add member")
        writer.type(f"{member}\n")
    writer.fill("Member label", "a brass key")
    writer.click("At the start", index=1)
    writer.click("At the start")
    writer.click("Can be printed")
    writer.click("Set by the game")
    bag = writer.content[VARIABLES]["bag"]
    assert (bag.initial, bag.printable, bag.set_by_game, bag.visible) == (("key", "rope"), True, True, None)
    assert writer.content[STRINGS][bag.value_keys["key"]] == "a brass key"
    writer.click("Remove this member", index=1)
    assert writer.content[VARIABLES]["bag"].initial == ("key",)
    writer.click("Add variable")
    writer.type("name\n")
    writer.pick("Type", "Text, such as a typed name")
    assert writer.content[VARIABLES]["name"].initial == ""
    writer.fill("Starting text", "Ada")
    writer.click("Listed in the stats")
    assert writer.find("Can be printed").isChecked() and not writer.find("Can be printed").isEnabled()
    writer.tab("Achievements")
    writer.click("Add achievement")
    writer.fill("Condition", "ke")
    writer.press("Tab")
    writer.type(" and d6 > 1")
    assert writer.find("Condition").text() == "key in bag and d6 > 1"
    assert underlined(writer, "Condition") == ["d6"] and "cannot be rolled here" in says(writer)
    writer.fill("Condition", 'key in bag and name == "Ada"')
    assert writer.problems(1) == []


@pytest.mark.slow
def test_a_named_value_takes_the_type_of_its_formula_and_so_do_those_that_stand_for_it(writer):
    variables = {
        "gold": GOLD,
        "mood": one_of("calm", "wary"),
        "same": formula("worth"),
        "worth": formula("1"),
    }
    opened(writer, scene(variables=variables), "Named values").workspace.data.reveal(VARIABLES.place("worth"))
    for typed, type_name in (
        ("gold > 100", "bool"),
        ("12", "int"),
        ("mood", "enum"),
        ("gold * 2", "int"),
    ):
        writer.fill("Formula", typed)
        assert [writer.content[VARIABLES][name].type for name in ("worth", "same")] == [type_name] * 2
        assert writer.problems(1) == []
    assert uses(writer) == ["Reads | Named value same | worth"]
    writer.fill("Formula", "gold + same")
    assert underlined(writer, "Formula") == ["same"] and "from itself" in says(writer)
    writer.fill("Formula", "gold * (")
    assert content_of(json.loads(text_of(writer.content)))[VARIABLES]["worth"].formula.raw_text == "gold * ("
    writer.fill("Formula", "gold")
    writer.tab("Variables")
    writer.pick("Type", "True or false")
    assert writer.content[VARIABLES]["same"].type == "bool"


def test_a_phrase_is_added_renamed_found_and_deleted(writer):
    opened(writer, scene(line("Sit, {title}."), phrases={"title": "Sergeant"}), "Phrases")
    writer.fill("Phrase name", "rank\n")
    assert "Sit, {rank}." in writer.content[STRINGS].values() and len(uses(writer)) == 1
    writer.click("Add phrase")
    writer.type("rank\n")
    assert "already a phrase" in says(writer)
    writer.fill("Phrase name", "they\n")
    writer.fill("Phrase text", "she")
    assert writer.content[STRINGS][writer.content[PHRASES]["they"].text_key] == "she"
    writer.click("Delete this phrase")
    assert set(writer.content[PHRASES]) == {"rank"} and "she" not in writer.content[STRINGS].values()


@pytest.mark.slow
def test_the_keys_for_a_fix_and_a_variation_act_on_the_field_in_data(writer):
    raw = scene(line("{nobody}"), variables={"worth": formula("1")}, phrases={"title": "Sergeant"})
    opened(writer, raw, "Named values").fill("Formula", "gold * 2")
    writer.press("Ctrl+.")
    writer.settle()
    assert set(writer.content[VARIABLES]) == {"worth", "gold"}
    writer.document.selection.select([])
    writer.tab("Phrases")
    writer.click("Phrase text")
    writer.press("Ctrl+A", "Ctrl+Shift+A")
    writer.choose("Variation that cycles")
    writer.type("{title}")
    writer.settle()
    assert writer.find("Phrase text").text() == "{cycle: Sergeant|{title}}"
    assert "This phrase prints itself." in says(writer)


def test_a_tag_and_its_values_are_renamed_on_every_line(writer):
    opened(writer, scene(line("Hush.", tags=["music:organ"]), tags={"music": {"values": ["organ"]}}), "Tags")
    writer.fill("Tag name", "sound\n")
    writer.fill("Tag value", "bells\n")
    (use,) = writer.content[NODES]["start"].steps[0].tags
    assert (use.tag, use.value) == ("sound", "bells") and uses(writer) == ["Start › line 1 | Hush."]
    writer.click("Add tag")
    writer.type("shake\n")
    writer.click("Add value")
    writer.type("very hard\n")
    assert "no spaces" in says(writer)
    writer.click("Remove this value")
    assert writer.content[TAGS]["shake"].values is None and writer.problems(1) == []


def test_a_commands_uses_follow_its_parameters(writer):
    declared = {"give": {"parameters": [{"name": "count", "type": "int"}]}}
    opened(writer, scene(command("give", "2"), line("Here."), commands=declared), "Commands")
    writer.click("Add parameter")
    writer.type("item\n")
    writer.click("Remove this parameter")
    writer.pick("Parameter type", "Text")
    writer.fill("Command name", "hand_over\n")
    assert uses(writer) == ['Start › command 1 | hand_over("")'] and "hand_over(item)" in says(writer)
    writer.click("Add command")
    assert set(writer.content[COMMANDS]) == {"hand_over", "new_command"} and writer.problems(1) == []


def test_a_character_gets_an_id_from_their_name_and_can_be_merged(writer):
    opened(writer, scene(line("Hm.", "ann"), line("Oh.", "bob"), cast=["ann", "bob"]), "Cast")
    writer.fill("Character id", "anna\n")
    assert writer.content[NODES]["start"].steps[0].speaker == "anna"
    writer.click("Merge into…")
    writer.choose("Bob (bob)")
    assert len(uses(writer)) == 2 and "They speak 2 lines." in says(writer)
    writer.click("Add character")
    writer.type("Dr Okoro")
    writer.click("Add character")
    writer.type("Imre\n")
    assert set(writer.content[CAST]) == {"bob", "dr_okoro", "imre"}
    assert writer.find("Character id").text() == "imre"


def test_the_settle_guard_is_set_and_cleared(writer):
    opened(writer, story(), "Details").fill("Settle guard", "300")
    assert writer.content.one(STORY).settle_guard == 300
    writer.fill("Settle guard", "")
    assert writer.content.one(STORY).settle_guard is None


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"variables": {"worth": formula("gold + 1")}}, "Formula"),
        ({"variables": {"bag": set_of("key", initial=["rope"])}}, "At the start"),
        ({"phrases": {"title": "{nobody}"}}, "Phrase text"),
        ({"commands": {"give": {"parameters": [{"name": "count", "type": "float"}]}}}, "Parameter type"),
        ({"settleGuard": "many"}, "Settle guard"),
    ],
)
@pytest.mark.slow
def test_a_finding_leads_to_its_field(writer, more, field):
    writer.open(scene(**more))
    writer.click_problem(writer.problems(1)[0])
    assert QApplication.focusWidget() is writer.find(field)


def test_a_simulations_condition_field_takes_arithmetic_and_refuses_dice(writer):
    writer.open(life(needs={"food": {}, "rest": {}}, goals={"fed": {"condition": when("food == rest")}}))
    writer.document.selection.reveal(GOALS.place("fed", "condition"))
    box = QApplication.focusWidget()
    assert box.text() == "food == rest"
    writer.fill(box.accessibleName(), "money + 1d6 >= 2 * debt")
    assert underlined(writer, box.accessibleName()) == ["1d6"] and writer.problems(1) == ["misplaced_dice"]
    writer.fill(box.accessibleName(), "money + 150 >= 2 * debt")
    assert writer.problems(1) == [] and "150 is $1.50" in writer.words_in(writer.window)
