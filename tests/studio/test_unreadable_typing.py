"""What cannot be read stays in its field through a save or a crash, and typing mends it."""

import pytest

from storyproof.kinds.simulation.schema import JOBS
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.schema import BLUEPRINTS
from storyproof.project.folder import create_project
from tests.studio.test_safety import crash, start
from tests.studio.test_world_data import pick
from tests.support.designing import click_cell, open_starter, section
from tests.support.stories import number, story

GATE = "logic + 2 >="


def save_and_reopen(writer):
    path = writer.document.project.path
    writer.press("Ctrl+S", "Ctrl+W")
    writer.open(path)


@pytest.mark.slow
def test_a_gate_and_an_effect_of_a_story(writer):
    writer.open(story(variables={"logic": number(2)}))
    writer.click("Needs")
    writer.type(GATE)
    writer.click("Effects")
    writer.type("logic + 1")
    crash(writer)
    start(writer, "Recover")
    save_and_reopen(writer)
    assert writer.problems() == ["unreadable_logic"] * 2 and not writer.document.checker.can_play
    writer.select("end")
    writer.click_problem("unreadable_logic")
    box = writer.find("Needs")
    assert (box.hasFocus(), box.text(), writer.find("Effects").text()) == (True, GATE, "logic + 1")
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == [">="]
    before = writer.content
    writer.press("Ctrl+.")
    writer.settle()
    assert writer.content is before
    writer.fill("Needs", "logic >= 2")
    writer.fill("Effects", "")
    choice = writer.content[NODES]["start"].choices[0]
    assert (writer.problems(), choice.requirements.value, choice.effects) == ([], 2, None)
    writer.press("Ctrl+Z")
    assert writer.find("Effects").text() == "logic + 1"


@pytest.mark.slow
def test_a_condition_and_an_amount_of_a_world(writer):
    def show_visitor():
        pick(writer, "Sections", "Blueprints")
        pick(writer, "Blueprints", "Visitor")

    writer.open(create_project(writer.folder / "park", starter_world("Park")).path)
    writer.press("Ctrl+2")
    pick(writer, "Sections", "Objectives")
    writer.fill("Met when", "money >=")
    show_visitor()
    writer.fill("Needs rise hourly: Hunger", "2d6")
    save_and_reopen(writer)
    assert writer.problems(tier=1) == ["invalid_shape", "unreadable_logic"]
    writer.press("Ctrl+2")
    pick(writer, "Sections", "Objectives")
    assert writer.find("Met when").text() == "money >="
    writer.fill("Met when", "money >= 9")
    show_visitor()
    assert writer.find("Needs rise hourly: Hunger").text() == "2d6"
    writer.fill("Needs rise hourly: Hunger", "7")
    assert (writer.problems(tier=1), writer.content[BLUEPRINTS]["visitor"].guest.needs) == ([], {"hunger": 7})


@pytest.mark.slow
def test_a_condition_and_a_sum_of_a_simulation(writer):
    def show_manager():
        section(writer, "Jobs")
        click_cell(writer, "Jobs", "Shop manager", "Name")

    open_starter(writer)
    show_manager()
    writer.fill("Requires", "skill >= ")
    writer.fill("Wage", "12 a day")
    save_and_reopen(writer)
    writer.document.proving.background.close()
    assert sorted(writer.problems(tier=1)) == ["invalid_shape", "unreadable_logic"]
    show_manager()
    assert (writer.find("Requires").text(), writer.find("Wage").text()) == ("skill >= ", "12 a day")
    assert "Type a sum of money" in writer.words_in(writer.workspace.data)
    writer.fill("Requires", "skill >= 5")
    writer.fill("Wage", "12")
    assert (writer.problems(tier=1), writer.content[JOBS]["manager"].wage) == ([], 1200)
