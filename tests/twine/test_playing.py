"""Imported stories play as they do in Twine."""

import random
from collections import Counter

import pytest

from tests.support.stories import FIXTURES
from tests.support.twine import Player, imported, twee

FORMATS = ["sugarcube", "harlowe", "chapbook", "snowman"]


def ferry(name):
    return (FIXTURES / f"twine/{name}.twee").read_text("utf-8")


def cube(start, **passages):
    return Player(twee("SugarCube", start, **passages))


def harlowe(start, **passages):
    return Player(twee("Harlowe", start, **passages))


@pytest.mark.parametrize("name", FORMATS)
def test_one_story_plays_alike_in_each_format(name):
    player = Player(ferry(name))
    assert player.notes == [] and player.made.logic.converted == player.made.logic.total > 10
    assert player.words == "Fog lies on the black water. You feel at ease tonight. Coins: 2."
    assert "*black*" in player.text and "You feel at ease tonight." in player.text
    assert player.labels == ["Haul crates", "Board"]
    assert player.click("Board").words == "No ticket, no crossing. Coins: 2."
    assert player.click("Step down", "Haul crates").words == "You had 2. The foreman nods. Coins: 3."
    assert player.click("Back").words == "The quay again. You feel uneasy tonight. Coins: 3."
    assert "You feel **uneasy** tonight." in player.text
    assert player.click("Buy a ticket").words.endswith("Coins: 0.")
    assert player.labels == ["Haul crates", "Board"]
    route = "Haul crates", "Back", "Buy a ticket", "Board"
    endings = {player.restart(seed).click(*route).text for seed in range(12)}
    assert endings == {f"The ferry slips away under a {each} moon.\n\nCoins: 0." for each in ("red", "white")}
    types = {name: player.content["variables"][name]["type"] for name in ("coins", "mood", "ticket")}
    assert types == {"coins": "int", "mood": "enum", "ticket": "bool"}
    editor = player.made.story.editor
    assert editor["nodes"]["quay"] == {"title": "Quay", "tags": ["harbour", "wet"]}
    assert [editor["positions"][each] for each in ("quay", "work")] == [
        {"x": x, "y": 500} for x in (250, 625)
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_the_story_format_is_told_from_the_markup(name):
    made = imported(ferry(name).replace('"format"', '"other"'))
    assert made.story_format.lower() == name


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("[[End]]", "End"),
        ("[[ End ]]", "End"),
        ("[[a|b|End]]", "a|b"),
        ("[[a->b->End]]", "a->b"),
        ("[[End<-a<-b]]", "a<-b"),
        ('[[go|"End"]]', "go"),
        ("[[|End]]", "End"),
        ('<<set $to to "End">>[[go|$to]]', "go"),
        ("<<link [[go|End]]>><</link>>", "go"),
        ("<<button 'go >> on' 'End'>><</button>>", "go >> on"),
        ("<<link go>><<goto [[End]]>><</link>>", "go"),
        ("<<choice [[go|End]]>>", "go"),
        ('<<choice "End" "go">>', "go"),
        ('<<actions "End">>', "End"),
        ("[img[go|a.png][End]]", "go"),
        ('<a data-passage="End">go</a>', "go"),
        ('<<print "[[go|End]]">>', "go"),
        ('<<timed 2s>><<goto "End">><</timed>>', "Continue"),
        ('<<link "go">><<run Engine.play("End")>><</link>>', "go"),
    ],
)
def test_every_form_of_link_leads_on(link, label):
    player = cube(link, End="Done.")
    assert player.click(label).text == "Done." and player.view.ending and player.notes == []


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<<set $a to 3>><<set $b to $a * 2>><<if $b gt $a>>more<</if>> $b", "more 6"),
        ("<<set $a to 1>><<set $a += 2>><<set $big to $a gt 2>><<set $big to !$big>>$big", "false"),
        ("<<set $p to {hp: 3, name: 'Al'}>><<set $p.hp -= 1>>$p.name has $p.hp", "Al has 2"),
        ("<<if ndef $a>>new<</if>> <<set $a to 0>><<if def $a>>set<</if>>", "new set"),
        ("<<set $a = $a ?? 4>><<set $a = $a ?? 5>><<= $a + 1>>", "5"),
        ("<<set $a to 9>><<set $a to Math.min($a + 5, 10)>><<set $a -= 1>>$a", "9"),
        ("<<set $a to true>><<set $b to $a and $c gt 1>><<set $d to $a || $b>>$b $d", "false true"),
        ("<<set $n to 'x'>><<= 'a ' + $n + '!'>> <<= $n is 'x' ? 'yes' : 'no'>>", "a x! yes"),
        ("<<set $a to 2>><<switch $a>><<case 1 2>>low<<case 3>>high<</switch>>", "low"),
        ("<<if true>><<if false>>a<<elseif true>>b<<else>>c<</if>><<else>>d<</if>>", "b"),
        ("<<silently>>hidden<<set $a to 1>><</silently>>$a /* gone */ a\\\nb", "1 ab"),
        (
            '"""$a //b//""" $$5 snake_case _word_ http://a.example/b',
            "$a //b// $5 snake_case _word_ http://a.example/b",
        ),
        ("<<if turns() is 1 and not hasVisited('End')>>first<</if>> <<= passage()>>", "first Start"),
        ("<<greet 'Bo' 2>><<greet 'Cy' 3>> $n", "Hi Bo. Hi Cy. 5"),
    ],
)
def test_sugarcube_logic(markup, words):
    widget = {"Widgets [widget]": '<<widget "greet">>Hi _args[0]. <<set $n += $args[1]>><</widget>>'}
    player = cube(markup, End="", **(widget if "greet" in markup else {}))
    assert (player.words, player.notes) == (words, [])


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("(set: $a to 3)(if: $a > 1 and < 5)[in](unless: $a is 1 or 2)[ out]", "in out"),
        ("(set: $a to 3)(if: $a is 1)[a] (else-if: $a is 3)[b] (else:)[c]", "b"),
        ("(if: false)[a] between (else:)[b]", "between b"),
        ("(set: $p to (dm: 'hp', 3))(set: $p's hp to it - 1)(print: $p's hp) (print: hp of $p)", "2 2"),
        ("(set: $on to true)$on[yes] (if: $on)+(text-style: 'bold')[[[End]] now]", "yes End now"),
        ("(set: $red to (text-colour: red))$red[warm] [sic] `(set:)`", "warm [sic] (set:)"),
        (
            "(if: (history:) contains 'Start')[again](else:)[first] (if: (visited: 'Start'))[here]",
            "first here",
        ),
        ("(if: $seen is 0)[(set: $seen to false)new](if: $seen is 0)[ twice]", "new"),
        ("(set: $w to 'a)b')(if: $w is in (a: 'c', 'a)b'))[(uppercase: $w)]", "A)B"),
        ("(if: true)[=open to the end", "open to the end"),
        ("(set: _t to 2)(cond: _t is 1, 'one', 'other') 2 * 3 * 4", "other 2 * 3 * 4"),
    ],
)
def test_harlowe_logic(markup, words):
    player = harlowe(markup, End="")
    assert (player.words, player.notes) == (words, [])


def test_a_setter_runs_on_the_click():
    player = cube("<<set $a to 1>>[[go|End][$a += 2; $b to 'x']] is $a", End="$a $b")
    assert player.words == "go is 1" and player.click("go").words == "3 x"


def test_a_link_keeps_the_answer_that_its_test_had():
    player = cube(
        "<<if not $met>>Hello.<<set $met to true>>[[Greet|Start]]<<else>>Again. [[Leave|End]]<</if>>", End=""
    )
    assert (player.words, player.labels) == ("Hello.", ["Greet"])
    assert (player.click("Greet").words, player.labels) == ("Again.", ["Leave"])


def test_sugarcube_finishes_a_passage_before_leaving_it_and_harlowe_does_not():
    assert cube('<<set $a to 1>><<goto "End">><<set $a to 2>>', End="$a").words == "2"
    assert harlowe('(set: $a to 1)(goto: "End")(set: $a to 2)', End="$a").words == "1"


def test_a_click_that_stays_is_no_new_visit():
    start = (
        "(set: $n to it + 1)A box. (link: 'Open it')[A key. [[Take it->End]]] (click: ?lid)[(show: ?dust)]"
    )
    player = harlowe(
        f"{start} |lid>[The lid] |dust)[Dust.]", End="$n (if: (count: (history:), 'Start') is 1)[once]"
    )
    assert "Dust" not in player.words and player.labels == ["Open it", "The lid"]
    assert (player.click("Open it").words, player.labels) == ("A key.", ["Take it", "The lid"])
    assert player.click("The lid").words == "Dust." and player.click("Take it").words == "1 once"


def test_boxes_to_tick_are_choices():
    player = cube('<<checkbox "$rope" false true>> Rope\n[[End]]', End="<<if $rope>>Climb<</if>>")
    assert player.click("☐ Rope").labels == ["☑ Rope", "End"] and player.click("End").words == "Climb"


def test_one_choice_shuts_the_others_and_an_action_is_spent():
    player = cube("<<choice [[a|Start]]>><<choice [[b|Start]]>><<actions [[c|Start]] [[d|Start]]>>")
    assert player.click("a", "c").labels == ["d"]


def test_return_leads_to_wherever_the_player_came_from():
    player = cube("[[Bag]] [[Hall]]", Hall="Hall. [[Bag]]", Bag="<<return>>")
    assert player.click("Bag", "Return").labels == ["Bag", "Hall"]
    assert player.click("Hall", "Bag", "Return").words == "Hall."


def test_a_roll_keeps_its_odds():
    player = cube("<<if random(1, 1000) lte 250>>rare<<else>>usual<</if>>")
    assert [each["weight"] for each in player.content["nodes"]["start"]["transitions"]] == [250, 750]
    dice = cube("<<set $n to random(1, 2) + random(1, 2)>>$n")
    assert Counter(dice.restart(seed).words for seed in range(80)).most_common(1)[0][0] == "3"


@pytest.mark.parametrize("laps", [3, 2000])
def test_a_loop_of_gotos_finishes(laps):
    loop = f'<<set $n += 1>><<if $n lt {laps}>><<goto "Loop">><</if>>Counted $n. [[Again|Loop][$n to 0]]'
    player, pauses = cube("[[Loop]]", Loop=loop).click("Loop"), 0
    while player.labels == ["Continue"]:
        pauses += bool(player.click("Continue"))
    assert player.words == f"Counted {laps}." and (pauses == 0) == (laps == 3) and pauses < 15


def test_a_long_chain_and_an_endless_loop_pause():
    chain = {f"P{at}": f'<<goto "P{at + 1}">>' for at in range(600)}
    assert cube('<<goto "P0">>', **chain, P600="End.").click("Continue").words == "End."
    assert cube('<<goto "Start">>').click("Continue", "Continue").labels == ["Continue"]


def test_braces_and_stars_stay_text():
    player = cube("<<set $a to 1>>{a} {b, plural, x} a *b* c **d** //e*f*// 2 * 3")
    assert player.words.replace("\u2060", "").replace(" ", "") == "{a}{b,plural,x}a*b*c**d**e*f*2*3"


def test_what_is_not_converted_is_noted_and_never_run():
    start = (
        '<<set $bag to []>><<if $bag.first() is "key">>Open.<<set $n to 5>><<goto "In">><<else>>Shut.<</if>>'
    )
    player = cube(
        f"<<set $n to 1>>{start} $n", In='<<script>>Engine.play("Out")<</script>>', Out="<<goto $far.away>>"
    )
    assert player.words == "Shut. 1" and player.click("In", "Out").view.ending is None
    assert player.notes == [
        "<<set $bag to []>>",
        '<<if $bag.first() is "key">>',
        '<<script>>Engine.play("Out")<</script>>',
        "<<goto $far.away>>",
    ]
    assert all(each in player.report for each in player.notes)


def test_a_link_to_nowhere_gets_a_stub():
    player = cube("[[Celler]] /* [[Old]] */ [[web|https://a.example]]", Cellar="")
    assert player.labels == ["Celler"] and "has not been written" in player.click("Celler").text
    assert all(each in player.report for each in ("Did you mean “Cellar”?", "[[Old]]", "https://a.example"))


def test_a_passage_that_includes_itself_is_noted():
    assert cube('a <<include "Start">> [[Start]]').notes == ['<<include "Start">>']


def _program(rng, level=0):
    """Markup, and a function that does by hand what SugarCube does with it."""
    name, number, word = rng.choice("ab"), rng.randint(0, 2), f"w{rng.randrange(1000)}"
    kinds = [
        (f" {word}{rng.choice(['', '.', chr(10)])} ", lambda page: page["words"].append(word)),
        (f" ${name} ", lambda page: page["words"].append(str(page[name]))),
        (f"<<set ${name} to {number}>>", lambda page: page.update({name: number})),
        (f"<<set ${name} += 1>>", lambda page: page.update({name: page[name] + 1})),
        (
            f"<<set ${name} to Math.min(${name} + 2, 3)>>",
            lambda page: page.update({name: min(page[name] + 2, 3)}),
        ),
        (
            f" [[L{word}|Start][${name} to {number}]] ",
            lambda page: page["links"].append((f"L{word}", name, number)),
        ),
    ]
    if level > 2 or rng.random() < 0.65:
        return rng.choice(kinds)
    (yes, run_yes), (no, run_no) = _programs(rng, level + 1), _programs(rng, level + 1)
    markup = f"<<if ${name} gt {number}>>{yes}<<else>>{no}<</if>>"
    return markup, lambda page: (run_yes if page[name] > number else run_no)(page)


def _programs(rng, level=0):
    parts = [_program(rng, level) for _ in range(rng.randint(0, 3) if level else 7)]
    return "".join(markup for markup, _ in parts), lambda page: [run(page) for _, run in parts]


@pytest.mark.slow
def test_effects_prose_and_links_keep_their_order():
    for seed in range(120):
        markup, run = _programs(rng := random.Random(seed))
        player, page = cube(markup, StoryInit="<<set $a to 0, $b to 1>>"), {"a": 0, "b": 1}
        for _ in range(5):
            page |= {"words": [], "links": []}
            run(page)
            words = [each.strip(".") for each in player.words.split() if each[0] != "L"]
            assert (words, player.labels) == (page["words"], [each[0] for each in page["links"]]), markup
            if not page["links"]:
                break
            label, name, number = rng.choice(page["links"])
            page[name] = number
            player.click(label)


def test_a_page_that_may_leave_by_script_offers_the_passages_that_nothing_leads_to():
    player = cube(
        "Title <<script>>begin()<</script>>", Hall="[[Yard]]", Yard="Out. <<script>>fade()<</script>>"
    )
    assert player.labels == ["Continue"] and player.click("Continue").labels == ["Hall"]
    assert (
        player.click("Hall", "Yard").labels == ["Continue", "The end"] and player.click("The end").view.ending
    )
    assert cube("[[Yard]]", Yard="<<script>>fade()<</script>>").click("Yard").view.ending


@pytest.mark.parametrize(
    "words", ["{cycle: a|b}", "{if rain: wet|dry}", "{once: open", "{shuffle:{order: x}}"]
)
def test_what_looks_like_a_variation_stays_words(words):
    player = cube(f'{words} <<link "{words}" "Start">><</link>>')
    assert (words in player.words, player.labels) == (True, [words])
    assert player.content["settleGuard"] == 500
