import storyproof
from storyproof.kinds.story.schema import NODES, VARIABLES, step_links
from tests.support.stories import CLEAN


def declare_here(writer):
    writer.press("Ctrl+.")
    writer.settle()


def play_to_the_drawer(writer):
    writer.click("Play")
    writer.settle()
    writer.click("Your answer")
    writer.type("Vesna\n")
    writer.settle()
    return writer.words_in(writer.workspace.playtest)


def test_a_skill_check_a_typed_name_an_inventory_and_a_shared_scene(writer, tmp_path):
    writer.will_answer("Start writing", "The Drawer")
    writer.click("New story")
    writer.settle()

    # A typed name, which is declared on the spot.
    writer.fill("Text", "The office is empty.")
    writer.add_step("q")
    writer.type("Who signs the book?\nname")
    writer.click("Declare as text")

    # The first call makes the shared scene.
    writer.add_step("a")
    writer.type("Porter\n")

    # A skill check, which puts a key in the bag.
    writer.add_step("i")
    writer.type("logic + 2d6 >= 9")
    declare_here(writer)
    writer.type("\nThe drawer gives.\n")
    writer.add_step("e")
    writer.type("bag += key")
    declare_here(writer)
    writer.add_step("o")
    writer.add_step("l")
    writer.type("The drawer holds.")
    types = {name: variable.type for name, variable in writer.content[VARIABLES].items()}
    assert types == {"name": "text", "logic": "int", "bag": "set"}

    # A choice that trains the skill, ahead of the check.
    writer.click("Call")
    writer.add_step("c")
    writer.type("Study the lock")
    writer.press("Ctrl+Shift+F")
    writer.type("logic += 7")
    writer.fill("Inner choice", "Kick it", 1)
    writer.press("Ctrl+Shift+F")
    writer.type("logic -= 4")

    # The second call, from the ending.
    writer.select("the_end")
    writer.fill("Text", "You reach the door.")
    writer.add_step("a")
    writer.type("Porter\n")
    writer.add_step("l")
    writer.type("You step into the rain.")
    writer.click("Go to that node")
    writer.type("The porter nods to {name}.")
    writer.add_step("i")
    writer.type("key in bag\nHe eyes your pocket.")
    nodes = writer.content[NODES]
    assert [step.goto for key in ("start", "the_end") for _, step in step_links(nodes[key])] == ["porter"] * 2
    assert writer.problems() == []

    # With logic 7, any roll opens the drawer.
    read = play_to_the_drawer(writer)
    assert ("The porter nods to Vesna." in read, "He eyes" in read) == (True, False)
    for choice in ("Study the lock", "Continue"):
        writer.click(choice)
    read = writer.words_in(writer.workspace.playtest)
    assert read.count("The porter nods to Vesna.") == 2
    assert read.index("The drawer gives.") < read.index("He eyes your pocket.") < read.index("into the rain")

    # With logic -4, no roll does.
    play_to_the_drawer(writer)
    for choice in ("Kick it", "Continue"):
        writer.click(choice)
    read = writer.words_in(writer.workspace.playtest)
    assert ("The drawer holds." in read, "He eyes" in read, "into the rain" in read) == (True, False, True)

    writer.will_answer("Save", "drawer", tmp_path)
    writer.press("Ctrl+S")
    assert storyproof.check(tmp_path / "drawer") == CLEAN
