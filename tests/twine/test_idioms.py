"""Ways of writing that Twine's manuals teach."""

import random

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


INVENTORIES = {
    "Harlowe": (
        '(set: $bag to (a: "map"))',
        '(set: $bag to it + (a: "key"))',
        '(set: $bag -= (a: "key", "map"))',
        '(if: $bag contains "key")[key] (if: "map" is in $bag)[map] (if: $bag contains "gem")[gem]',
    ),
    "SugarCube": (
        '<<set $bag to ["map"]>>',
        '<<run $bag.push("key")>>',
        '<<set $bag.delete("key", "map")>>',
        '<<if $bag.includesAll("key", "map")>>key<</if>> <<if $bag.includesAny(["map", "gem"])>>map<</if>>',
    ),
    "Snowman": (
        '<% s.bag = ["map"] %>',
        '<% s.bag.push("key") %>',
        "<% s.bag = [] %>",
        '<% if (s.bag.includes("key")) { %>key<% } %> <%= _.contains(s.bag, "map") ? "map" : "" %>',
    ),
}


def carrying(story_format, start, take, drop, look):
    menu = f"{look}\n\n[[Take]] [[Drop]]"
    return played(story_format, start + menu, Take=take + menu, Drop=drop + menu)


@pytest.mark.parametrize("story_format", INVENTORIES)
def test_an_inventory(story_format):
    player = carrying(story_format, *INVENTORIES[story_format])
    assert player.notes == [] and player.words == "map"
    assert [player.click(each).words for each in ("Take", "Take", "Drop")] == ["key map", "key map", ""]


@pytest.mark.parametrize(
    ("story_format", "start", "take", "drop", "counts"),
    [
        ("SugarCube", "<<set $b to []>>", '<<run $b.push("a")>>', '<<set $b to ["c", "c"]>>', "1 2 2 2 3"),
        (
            "SugarCube",
            "<<set $b to []>>",
            '<<run $b.pushUnique("a")>>',
            '<<run $b.delete("a")>>',
            "1 1 0 0 1",
        ),
        (
            "Harlowe",
            '(set: $b to (ds: "c"))',
            '(set: $b += (ds: "a"))',
            '(set: $b -= (ds: "a"))',
            "2 2 1 1 2",
        ),
        ("SugarCube", "<<set $b to []>>", '<<run $b.push("a")>>', '<<run $b.delete("a")>>', "[…] " * 5),
    ],
)
def test_the_length_of_a_list(story_format, start, take, drop, counts):
    look = "(print: $b's length)" if story_format == "Harlowe" else "$b.length"
    player = carrying(story_format, start, take, drop, look)
    assert [player.click(each).words for each in ("Take", "Take", "Drop", "Drop", "Take")] == counts.split()


def test_a_list_that_is_made_once_keeps_its_things():
    start = '<<if ndef $bag>><<set $bag to []>><</if>><<if $bag.includes("key")>>Key<</if>>\n\n[[Take]]'
    player = played("SugarCube", start, Take='<<run $bag.push("key")>>[[Start]]')
    assert player.words == "" and player.click("Take", "Start").words == "Key"


@pytest.mark.parametrize(
    "code",
    [
        "<<run $bag.push($thing)>>",
        "<<set $last to $bag.pop()>>",
        '<<set $bag[0] to "key">>',
        '<<script>>State.variables.bag.push("key")<</script>>',
    ],
)
def test_a_list_that_other_code_changes_locks_no_link(code):
    player = played("SugarCube", f'<<set $bag to []>>{code}<<if $bag.includes("key")>>[[In]]<</if>>', In="In")
    assert player.labels == ["In"] and '<<if $bag.includes("key")>>' in player.notes


@pytest.mark.parametrize(
    ("story_format", "footer"),
    [
        ("SugarCube", 'PassageFooter\n<<if !tags().includes("menu")>>[[Menu]]<</if>>'),
        ("SugarCube", 'PassageFooter\n<<if not tags(passage()).includes("menu")>>[[Menu]]<</if>>'),
        ("Harlowe", 'Foot [footer]\n(unless: (passage:)\'s tags contains "menu")[ [[Menu]] ]'),
    ],
)
def test_a_footer_asks_for_the_tags_of_its_page(story_format, footer):
    player = Player(twee(story_format, "Hall") + f":: {footer}\n\n:: Menu [dark menu]\n[[Start]]\n")
    assert player.notes == [] and player.click("Menu").labels == ["Start"]


@pytest.mark.parametrize(
    ("story_format", "count"), [("Harlowe", "(print: visits)"), ("SugarCube", "<<= visited()>>")]
)
def test_a_count_of_visits_is_printed(story_format, count):
    player = played(story_format, f"Visit {count}.\n\n[[Out]]", Out="[[Start]]")
    assert player.words == "Visit 1." and player.click("Out", "Start").words == "Visit 2."


@pytest.mark.parametrize("most", ["$most", "setup.most"])
def test_a_limit_may_be_a_variable_that_never_changes(most):
    start = f"<<set $hp to Math.clamp($hp + 3, 0, {most})>>$hp of <<= {most}>>\n\n[[Rest|Start]]"
    player = played("SugarCube", start, StoryInit=f"<<set $hp to 1, {most} to 5>>")
    assert player.notes == [] and player.words == "4 of 5" and player.click("Rest").words == "5 of 5"


def test_a_property_may_be_read_with_a_question_mark():
    assert played("Snowman", '<% s.pet = {name: "Bo"} %><%= s.pet?.name %>').words == "Bo"


@pytest.mark.parametrize("test", ['passage() is "Start"', 'passage() is "Start" or $asleep'])
def test_a_header_is_not_copied_to_a_page_that_never_shows_it(test):
    header = f"<<if {test}>><<else>>Status [[Start]]<</if>>"
    player = played("SugarCube", "Title\n\n[[On]]", PassageHeader=header, On="On")
    start = player.content["nodes"]["start"]
    assert len(start["choices"]) == 1 and not start.get("passages")
    assert player.click("On").labels == ["Start"] and player.report == ""


@pytest.mark.parametrize("home", ["Start", "StoryInit"])
def test_two_scores_are_compared(home):
    verdict = "<<if $kind gt $rude>>kind<<elseif $rude gt $kind>>rude<<else>>even<</if>>"
    menu = "[[Kind|Talk][$kind += 2]] [[Rude|Talk][$rude++]] [[Sulk|Talk][$kind--]] [[Start]]"
    passages = {"Start": "[[Talk]]", "StoryInit": "", "Talk": f"{verdict}\n\n{menu}"}
    passages[home] += "<<set $kind to 1>>\n<<set $rude to 2>>"
    player = played("SugarCube", passages.pop("Start"), **passages).click("Talk")
    rng, kind, rude = random.Random(1), 1, 2
    for move in rng.choices(["Kind", "Rude", "Sulk", "Start"], k=60):
        assert player.words == ("kind" if kind > rude else "rude" if rude > kind else "even")
        player.click(move, *(["Talk"] if move == "Start" else []))
        kind, rude = kind + {"Kind": 2, "Sulk": -1}.get(move, 0), rude + (move == "Rude")
        kind, rude = (1, 2) if move == home else (kind, rude)
    assert player.notes == []


def test_scores_are_not_compared_if_one_alone_is_reset():
    start = "<<if $a gt $b>>A<</if>> [[A|Start][$a++]] [[B|Start][$b++]] [[Reset|Start][$a to 0]]"
    assert played("SugarCube", start).notes == ["<<if $a gt $b>>"]
