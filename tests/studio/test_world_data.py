import pytest
from PySide6.QtCore import QSize, Qt

from storyproof.expressions.printing import print_condition
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.kinds.world.schema import BLUEPRINTS, NEEDS, OBJECTIVES, WORLD, ZONE_ROWS, ZONES
from storyproof.kinds.world.vocabulary import DIALECT
from storyproof.model.content import STRINGS
from storyproof.project.folder import create_project
from storyproof_studio.widgets.icons import icon
from tests.support.stories import SAMPLE


@pytest.fixture
def designer(writer):
    writer.open(create_project(writer.folder / "park", starter_world("Park")).path)
    writer.press("Ctrl+2")
    return writer


def pick(designer, name, words):
    items = designer.find(name)
    (item,) = items.findItems(words, Qt.MatchFlag.MatchExactly)
    designer.click(items.viewport(), items.visualItemRect(item).center())


@pytest.mark.slow
def test_a_new_need_can_be_given_to_a_guest_and_met_by_a_building(designer):
    pick(designer, "Sections", "Needs")
    designer.click("Add need")
    designer.type("Thirst\n")
    assert designer.content[STRINGS][designer.content[NEEDS]["thirst"].name_key] == "Thirst"
    pick(designer, "Sections", "Blueprints")
    pick(designer, "Blueprints", "Visitor")
    designer.fill("Needs rise hourly: Thirst", "20")
    assert designer.content[BLUEPRINTS]["visitor"].guest.needs == {"hunger": 25, "thirst": 20}
    assert designer.problems(tier=2) == ["need_unserved"]
    pick(designer, "Blueprints", "Kiosk")
    designer.fill("A visit meets: Thirst", "500")
    assert designer.problems(tier=2) == ["out_of_range"]
    designer.click_problem("out_of_range", fix=True)
    assert designer.content[BLUEPRINTS]["kiosk"].building.satisfies == {"hunger": 60, "thirst": 100}


def test_renaming_a_zone_updates_the_map_and_the_conditions(designer):
    pick(designer, "Sections", "Objectives")
    designer.fill("Met when", "crowd.park >= 20")
    pick(designer, "Sections", "Zones")
    designer.fill("Name", "Rose garden\n")
    (objective,) = designer.content[OBJECTIVES].values()
    assert print_condition(objective.condition, DIALECT) == "crowd.rose_garden >= 20"
    assert (list(designer.content[ZONES]), designer.content[ZONE_ROWS]["14"]) == (
        ["rose_garden"],
        ".*3 rose_garden*15 .*22",
    )
    assert designer.problems(tier=2) == []


def test_parts_are_added_and_removed(designer):
    pick(designer, "Blueprints", "Gate")
    designer.click("Footprint")
    designer.click("Add entrance")
    assert len(designer.content[BLUEPRINTS]["gate"].footprint.entrances) == 2
    designer.click("Remove footprint")
    assert designer.content[BLUEPRINTS]["gate"].footprint is None


def test_rules_that_others_need_stay_in_use(designer):
    pick(designer, "Sections", "Rules")
    designer.click("Buildings")
    assert designer.window.status.currentMessage() == "These rules are needed by “Staff” and “Guests”."
    designer.click("Incidents")
    assert {"buildings", "incidents"} & set(designer.content.one(WORLD).modules) == {"buildings"}


@pytest.mark.slow
def test_every_page_opens_and_takes_a_new_record(designer):
    sections = designer.workspace.data.sections
    for title in [sections.item(row).text() for row in range(sections.count())][:-2]:
        pick(designer, "Sections", title)
        designer.click(
            f"Add {designer.workspace.data.pages[list(designer.workspace.data.pages)[-1]].collection.noun}"
        )
    assert designer.problems(tier=2) == ["empty_zone"]


@pytest.mark.slow
def test_each_kind_has_its_own_menus_and_panels(designer):
    def shown():
        docks = {name for name, dock in designer.window.docks.items() if dock.isVisible()}
        return docks & {
            "Outline",
            "Palette",
            "Debugger",
            "Charts",
        }, "add_node" in designer.window.menus.actions

    designer.press("Ctrl+1")
    assert shown() == ({"Palette", "Charts"}, False)
    designer.open(SAMPLE)
    assert shown() == ({"Outline", "Debugger"}, True)


def test_an_icon_with_no_room_draws_without_a_warning(look, qtlog):
    """A part's Remove button is asked for this size when a tall form is painted before it is laid out."""
    icon("close").pixmap(QSize(17, -7))
    assert [each.message for each in qtlog.records] == []
