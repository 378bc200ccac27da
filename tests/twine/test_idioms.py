"""Ways of writing that Twine's manuals teach."""

import pytest

from storyproof.formats import FileError
from tests.support.twine import Player, imported, twee


def played(story_format, start, **passages):
    return Player(twee(story_format, start, **passages))


@pytest.mark.parametrize("end", ["", "\n", "\r\n\r\n"])
def test_a_file_that_stops_inside_a_link_is_refused(end):
    with pytest.raises(FileError, match=r"line 2: .*cut off in the middle of a link"):
        imported(f":: Start\nHome. [[Go back to the{end}")


@pytest.mark.parametrize("link", ["[[Go on", "[[Go on]"])
def test_a_link_that_is_never_closed_is_reported(link):
    assert f"never closed, so it is shown as it is: “{link}”" in played("SugarCube", link, End="Bye").report


@pytest.mark.parametrize("story_format", ["SugarCube", "Chapbook", "Snowman"])
def test_a_label_may_be_in_brackets(story_format):
    player = played(story_format, "[[[+]->Up]] [[[Leave] now|Up]] [[[Up]]]", Up="Higher")
    assert player.labels == ["[+]", "[Leave] now", "Up"] and player.click("[+]").words == "Higher"


@pytest.mark.parametrize("gap", ["", " "])
def test_a_link_after_a_value_is_not_its_hook(gap):
    start = f'(cond: true, "a", "b"){gap}[[A]]\n(cycling-link: bind $hat, "red", "blue"){gap}[[B]]'
    player = played("Harlowe", start, A="A", B="$hat")
    assert player.notes == [] and player.words.startswith("a")
    assert player.click("blue", "B").words == "blue"


def test_a_page_whose_links_are_made_by_code_is_no_ending():
    table = '<<set _ways to [{text: "Left", to: "Cave"}, {text: "Right", to: "Shore"}]>>'
    assert played("SugarCube", f"{table}<<menu _ways>>", Cave="a", Shore="b").labels == ["Cave", "Shore"]
    assert played("SugarCube", table, Cave="a", Shore="b").view.ending
    assert played("Chapbook", "[JavaScript]\nsetTimeout(() => go('Late'), 9)", Late="a").labels == ["Late"]
