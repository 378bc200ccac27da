"""A scene typed as a script, with no keys but its characters, Enter and Tab."""

from storyproof.kinds.story.schema import CAST, NODES
from storyproof.model.text_keys import TEXT_FIELDS
from tests.support.scenes import ending, menu, tale
from tests.support.stories import number

KEYS = """\
The radiator knocks.
Okoro: Sit down.
Imre: I would rather stand.
Vance: She always does.
-> Ask about the body
Ok\tWho found him?
-> Press her
Im\tI did.

-> Wait
Nobody speaks.


-> Force the drawer
@if logic + 2d6 >= 9
It gives.

@else
Va\tLeave that alone.


@go Pre\t"""
SCENE = """\
== Briefing
The radiator knocks.
Okoro: Sit down.
Imre: I would rather stand.
Vance: She always does.
-> Ask about the body
    Okoro: Who found him?
    -> Press her
        Imre: I did.
    -> Wait
        Nobody speaks.
-> Force the drawer
    @if logic + 2d6 >= 9
        It gives.
    @else
        Vance: Leave that alone.
@go Precinct"""


def test_a_scene_of_sixteen_lines_is_typed_and_a_line_is_inserted_with_one_enter(scriptwriter):
    writer = scriptwriter
    writer.open(tale({"briefing": menu(), "precinct": ending(text="Rain.")}, {"logic": number(2)}))
    before = writer.content
    writer.press("Return")
    writer.type(KEYS)
    assert writer.script() == SCENE
    assert len(SCENE.splitlines()[1:]) == 16
    assert sorted(writer.content[CAST]) == ["imre", "okoro", "vance"]
    assert writer.problems() == ["variable_never_set"]
    node = writer.content[NODES]["briefing"]
    assert [step.speaker for step in node.steps[:3]] == ["okoro", "imre", "vance"]
    ask, force = node.steps[3].choices
    assert (ask.id, [choice.id for choice in ask.steps[1].choices]) == (
        "ask_about_the_body",
        ["press_her", "wait"],
    )
    assert (force.steps[0].otherwise[0].speaker, node.goto) == ("vance", "precinct")

    writer.click_line("Who found him?")
    writer.type("\nVance: Not me.")
    assert writer.script() == SCENE.replace("him?\n", "him?\n    Vance: Not me.\n")
    old, new = (set(TEXT_FIELDS.values(version)) for version in (node, writer.content[NODES]["briefing"]))
    assert old < new and len(new - old) == 1

    while writer.document.history.canUndo():
        writer.press("Ctrl+Z")
    assert writer.content == before
    assert writer.script().strip() == "== Briefing"
