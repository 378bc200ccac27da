"""Stories that use the whole language, as Twee."""

import re

from tests.support.generated_scenes import rich_story
from tests.support.scenes import (
    RETURN,
    ask,
    call,
    change,
    choices,
    command,
    ending,
    entry,
    formula,
    if_,
    jump,
    line,
    menu,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import SHOWN, flag, number
from tests.support.twine import imported
from tests.twine.test_export import exported, play_both


def test_lines_effects_ifs_and_phrases_play_the_same_after_an_import():
    steps = (
        line("{greeting}, with {n}.", "imre"),
        change("n += 1"),
        if_(
            ("n > 2", line("Many."), change("lamp = true")), ("n > 1", line("Two.")), otherwise=[line("Few.")]
        ),
        line(r"\{cycle: plain}", when="lamp"),
    )
    variables = {"n": number(min=0, max=4, **SHOWN), "lamp": flag()}
    raw = tale(
        {"hub": menu(way("Go", "hub"), steps=steps)},
        variables,
        phrases={"greeting": "{if lamp: Hello|Who}"},
        cast=["imre"],
    )
    assert play_both(raw, [1], 5) == 5


def test_arithmetic_is_written_as_the_engine_works_it_out():
    steps = (
        change("a = a / b + total % 2, a -= 20% fair, b *= -2"),
        if_(('a + 2d6 >= b and name == "Ada" and key in bag', line("{total} {name}"))),
    )
    variables = {
        "a": number(min=-1, max=9),
        "b": number(),
        "total": formula("max(a, 1) - count(bag)", printable=True),
        "bag": set_of("key"),
        "name": text(printable=True),
    }
    twee = exported(tale({"hub": menu(way("Go", "hub"), steps=steps)}, variables))[0]
    total = "(Math.max($a, 1) - $bag.length)"
    assert re.findall(r"<<.*?>>", twee.partition(":: Hub")[2])[:7] == [
        f"<<set $a to (Math.trunc($a / ($b or Infinity)) + ({total} % 2 or 0))>>",
        "<<set $a to ($a - Math.trunc(Math.abs($a - (-1)) * 20 / 100))>>",
        "<<set $b to ($b * (-2))>>",
        "<<set $a to Math.clamp($a, -1, 9)>>",
        "<<if ($a + (random(1, 6) + random(1, 6))) gte $b "
        'and $name.toLowerCase() is "ada" and $bag.includes("key")>>',
        f"<<= {total}>>",
        "<<- $name>>",
    ]


def test_each_part_that_is_not_written_is_reported_at_its_place():
    steps = (
        line("{cycle: a|b}", tags=["shake"], runsOn=True),
        if_(("1d6 > 3", jump("end"))),
        choices("group", pick("inner", line("{once: lost}"))),
        pool("barks", entry("bark", line("Woof."))),
        call("first", "talk"),
        ask("who", "name"),
        command("give"),
        change("bag += key"),
    )
    nodes = {
        "hub": menu(way("Chat", "talk", call=True), steps=steps, offers=["shop"], entry=True),
        "talk": routine(RETURN),
        "shop": menu(way("Buy", "end")),
        "end": ending(),
    }
    variables = {"name": text(setByGame=True), "bag": set_of("key"), "price": formula("3")}
    raw = tale(nodes, variables, phrases={"they": "they"}, tags={"shake": {}}, commands={"give": {}})
    report = [f"{loss.where}: {loss.message}" for loss in exported(raw)[1]]
    expected = [
        "Hub: The choices that it shares",
        "Hub: It is no longer marked as an entry",
        "Hub › line 1: A variation",
        "Hub › line 1: Its tags",
        "Hub › line 1: It is a paragraph",
        "Hub › if “1d6 > 3”: The odds",
        "Hub › if “1d6 > 3” › jump 1: This jump",
        "Hub › choices 1: These choices",
        "Hub › pool 1: This pool",
        "Hub › call 1: This call",
        "Hub › question 1: This question",
        "Hub › command 1: This command",
        "Hub › effects 1: The change to the set “bag”",
        "Hub › “Chat”: It leads to its node",
        "Talk: The return",
        "Talk › return 1: This return",
        "Variable bag: The set keeps",
        "Variable name: It is no longer marked",
        "Named value price: Its formula",
        "Phrase they: ",
        "Tag shake: ",
        "Command give: ",
    ]
    assert [start for start in expected if not any(loss.startswith(start) for loss in report)] == []
    assert len([loss for loss in report if not loss.startswith("the story")]) == len(expected)


def test_generated_stories_export_as_twee_that_can_be_read():
    for seed in range(30):
        twee, losses = exported(rich_story(seed))
        assert imported(twee).passages >= 7 and any(loss.where == "Talk" for loss in losses)
