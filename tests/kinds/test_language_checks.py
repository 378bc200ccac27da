"""Tiers 1 and 2 on the story language: each mistake gets one finding, at its spot, and its fixes mend it."""

import json

import pytest

from storyproof import new_game, player_view
from storyproof.editing.fixes import apply_fix, keystroke_fix
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import Content
from storyproof.narrative.program_json import program_json
from storyproof.validation.validator import check_content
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
    passing,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import campaign_of, codes, content_of, flag, nodes_of, number, one_of, text_of

VARIABLES_JSON = {
    "n": number(min=0, max=9, printable=True),
    "secret": number(),
    "lamp": flag(),
    "mood": one_of("calm", "wary", printable=True),
    "bag": set_of("key", "rope", printable=True),
    "name": text(printable=True),
    "six": formula("2 * 3"),
}
GROUPS = {
    "tags": {"shake": {}, "music": {"values": ["organ"]}},
    "commands": {
        "give": {"parameters": [{"name": "item", "type": "text"}, {"name": "amount", "type": "int"}]}
    },
}


def hall(*steps, variables=None, nodes=None, choice=None, groups=None, **more):
    first = menu(way("go", "end", **choice or {}), steps=steps or None, **more)
    talk = routine(parameters=["n"])
    return tale(
        {"hall": first, "end": ending(), "talk": talk} | (nodes or {}),
        VARIABLES_JSON | (variables or {}),
        **GROUPS | (groups or {}),
    )


def nested(depth):
    return if_(("lamp", nested(depth - 1))) if depth > 1 else line("Deep.")


def doubling(count):
    return {"v0": formula("n")} | {f"v{n}": formula(f"v{n - 1} + v{n - 1}") for n in range(1, count)}


def phrases(**texts):
    return {"phrases": texts}


def assert_fixes_mend(content, finding):
    for fix in finding.fixes:
        mended = apply_fix(content, finding.place, fix).apply(content)
        assert finding.message not in [other.message for other in check_content(mended)], fix
        assert text_of(content_of(text_of(mended))) == text_of(mended)


MISTAKES = [
    (hall(change("n = n + lamp")), "invalid_condition", "steps[0].effects[0].term.args"),
    (hall(change("n = gold + 1")), "undeclared_variable", "term.args[0].field"),
    (hall(change("lamp = n + 1")), "invalid_consequence_value", "effects[0].term"),
    (hall(change("bag += kye")), "invalid_consequence_value", "effects[0].term"),
    (hall(change("six = 1")), "invalid_consequence_value", "effects[0].var"),
    (
        hall(
            change([{"op": "compute", "var": "fate", "sign": "=", "term": {"field": "ending"}}]),
            variables={"fate": one_of("end")},
        ),
        "invalid_consequence_value",
        "term",
    ),
    (hall(change("n = random(1, n)")), "invalid_condition", "term.args"),
    (hall(change("n = random(six, 1)")), "invalid_condition", "term.args"),
    (hall(change("n = random(0, 1000)")), "invalid_condition", "term.args"),
    (hall(change("n = 13d6")), "invalid_condition", "term.dice"),
    (hall(choice={"needs": "lamp or n + 1d6 > 2"}), "misplaced_dice", "requirements.any[1].left.args[1]"),
    (hall(choices("c", pick("a", show="1d6 > 2"))), "misplaced_dice", "showWhen.left"),
    (hall(pool("p", entry("a", when="1d6 > 2"))), "misplaced_dice", "entries[0].when.left"),
    (hall(passages=[{"text": "A", "when": "1d6 > 2"}]), "misplaced_dice", "passages[0].when.left"),
    (hall(groups={"achievements": [("luck", "1d6 > 2")]}), "misplaced_dice", "condition.left"),
    (hall(command("give", "name", "1d6")), "misplaced_dice", "args[1]"),
    (hall(variables={"v": formula("1d6")}), "misplaced_dice", "v.formula"),
    (hall(line("{if 1d6 > 2: a}")), "misplaced_dice", "steps[0].textKey"),
    (hall(variables={"v": formula("lamp")}), "invalid_variable", "v.formula"),
    (hall(variables={"v": formula("1", max=3)}), "invalid_variable", "v.max"),
    (hall(variables={"v": formula("1", setByGame=True)}), "invalid_variable", "v.setByGame"),
    (hall(variables={"v": text(formula="name")}), "invalid_variable", "v.formula"),
    (hall(variables={"v": number(min=0, setByGame=True)}), "invalid_variable", "v.max"),
    (hall(variables={"v": set_of("a", "")}), "invalid_variable", "v.values[1]"),
    (hall(variables={"v": set_of("a", "a")}), "invalid_variable", "v.values"),
    (hall(variables={"v": set_of("a", initial=["a", "b"])}), "invalid_variable", "v.initial"),
    (hall(variables={"v": set_of("a", initial="a")}), "invalid_variable", "v.initial"),
    (hall(variables={"v": text(7)}), "invalid_variable", "v.initial"),
    (
        hall(line("A", when="w > 1"), variables={"v": formula("w"), "w": formula("v + 1")}),
        "circular_definition",
        "v.formula",
    ),
    (hall(line("{a}"), groups=phrases(a="{b}", b="{if lamp: {a}}")), "circular_definition", "a.textKey"),
    (hall(line("A", when="v7 > 1"), variables=doubling(8)), "past_limit", "v7.formula"),
    (hall(line("A", when="v6 > v6"), variables=doubling(7)), "past_limit", "steps[0].when"),
    (hall(line("{if v6 > v6: a}"), variables=doubling(7)), "past_limit", "steps[0].textKey"),
    (hall(line("{a}" * 30), groups=phrases(a="{n}" * 30)), "past_limit", "steps[0].textKey"),
    (hall(change(f"secret = {' + '.join(['n'] * 251)}")), "past_limit", "effects[0].term"),
    (hall(nested(15)), "past_limit", "arms[0].steps[0]"),
    (hall(groups={"settleGuard": 0}), "out_of_range", "content.settleGuard"),
    (hall(groups={"settleGuard": 4097}), "out_of_range", "content.settleGuard"),
    (hall(choices("c", pick("go"))), "duplicate_id", "steps[0].choices[0].id"),
    (hall(ask("c", "n"), if_(("lamp", pool("c")))), "duplicate_id", "arms[0].steps[0].id"),
    (hall(choices("")), "invalid_identifier", "steps[0].id"),
    (hall(ask("a\nb", "n")), "invalid_identifier", "steps[0].id"),
    (hall(ask("@set", "n")), "invalid_identifier", "steps[0].id"),
    (hall(groups=phrases(n="A")), "duplicate_id", "phrases.n"),
    (hall(jump("nowhere")), "dangling_reference", "steps[0].goto"),
    (hall(line("A", "imre")), "dangling_reference", "steps[0].speaker"),
    (hall(line("A", tags=["shaek"])), "dangling_reference", "tags[0].tag"),
    (hall(line("A", tags=["music:orgna"])), "invalid_step", "tags[0].value"),
    (hall(line("A", tags=["shake:hard"])), "invalid_step", "tags[0].value"),
    (hall(groups={"tags": {"a:b": {}}}), "invalid_identifier", "tags.a:b"),
    (hall(command("take", "name", "n", "n > 1")), "dangling_reference", "steps[0].command"),
    (hall(command("give", "name")), "invalid_step", "steps[0].args"),
    (hall(command("give", "bag", "1")), "invalid_step", "args[0]"),
    (hall(command("give", "name", "1 + secret")), "non_visible_variable_in_text", "args[1].args[1]"),
    (hall(command("give", "name", "visited.end")), "non_visible_variable_in_text", "args[1]"),
    (hall(ask("q", "lamp")), "invalid_step", "steps[0].var"),
    (hall(ask("q", "secret")), "invalid_step", "steps[0].var"),
    (hall(ask("q", "six")), "invalid_step", "steps[0].var"),
    (hall(pool("p", entry("a", weight=0))), "invalid_transition_weight", "entries[0].weight"),
    (hall(call("c", "talk", "n += 1")), "invalid_step", "steps[0].effects"),
    (hall(nodes={"yard": menu(way("ask", "talk", call=True))}), "invalid_step", "choices[0].effects"),
    (hall(parameters=["six"]), "invalid_step", "parameters[0]"),
    (hall(offers=["hall"]), "invalid_step", "offers[0]"),
    (hall(offers=["end"]), "invalid_step", "offers[0]"),
    (hall(offers=["nowhere"]), "dangling_reference", "offers[0]"),
    (hall(offers=["a", "a"], nodes={"a": menu()}), "duplicate_id", "offers[1]"),
    (hall(nodes={"a": menu(way("hall/go", "end"), offers=["hall"])}), "duplicate_id", "offers[0]"),
    (hall(line("{secret}")), "non_visible_variable_in_text", "steps[0].textKey"),
    (hall(line("{secret, plural, other {a}}")), "non_visible_variable_in_text", "steps[0].textKey"),
    (hall(groups=phrases(a="{lamp, select, other {{lamp}}}")), "non_visible_variable_in_text", "a.textKey"),
    (hall(line("{bag, select, other {a}}")), "invalid_condition", "steps[0].textKey"),
    (hall(line("{a, select, other {a}}"), groups=phrases(a="A")), "invalid_condition", "steps[0].textKey"),
    (hall(line("{they}")), "undeclared_variable", "steps[0].textKey"),
    (hall(ask("q", "n", "{if lmap: a}")), "undeclared_variable", "steps[0].textKey"),
    (hall(groups=phrases(a="{if mood == sad: a}")), "invalid_condition", "a.textKey"),
    (hall(line("{if n >: a}")), "unreadable_logic", "steps[0].textKey"),
    (hall(line("{if  : a}")), "unreadable_logic", "steps[0].textKey"),
    (hall(line("{cycle: a|b")), "invalid_shape", "steps[0].textKey"),
    (hall({"kind": "if", "arms": [{"steps": []}]}), "invalid_shape", "arms[0].when"),
]


@pytest.mark.parametrize(
    ("raw", "code", "field"), MISTAKES, ids=[f"{code} {field}" for _, code, field in MISTAKES]
)
def test_a_mistake_gets_one_error_at_its_spot(raw, code, field):
    content = content_of(raw)
    (finding,) = check_content(content, tier=1)
    assert finding.code == code and finding.field.endswith(field), finding
    assert json.loads(text_of(content)) == json.loads(json.dumps(raw))
    assert_fixes_mend(content, finding)


@pytest.mark.parametrize(
    "raw",
    [
        hall(change("n = random(-1, six + 1) + 2d6"), line("A", when="1d6 > 2"), if_(("random(1, 2) == 1",))),
        hall(command("give", "mood", "count(bag)"), command("give", '"rope"', "n + 1")),
        hall(line("{lamp, select, true {a} false {b}} {if secret > 1: c} {name} {bag}", tags=["music"])),
        hall(nested(12), call("c", "talk", "n = 1d6"), ask("q", "n"), ask("r", "name")),
        hall(change(f"secret = {' + '.join(['n'] * 250)}")),
        hall(choice={"needs": " or ".join(["lamp"] * 600)}),
        *map(rich_story, range(20)),
    ],
)
def test_what_is_allowed_passes_and_plays(raw):
    assert codes(content_of(raw), tier=1) == []
    assert json.dumps(program_json(campaign_of(raw).rules.program))
    if "hall" in nodes_of(raw):
        assert player_view(new_game(campaign_of(raw), "1")).ending is None


def test_a_condition_in_a_text_is_read_as_the_checks_read_it():
    raw = hall(line("{if n == turn: same|other}"), line("{if mood == turn: same|other}"))
    assert codes(content_of(raw), tier=1) == ["invalid_condition"]
    game = new_game(campaign_of(hall(line("{if n == turn: same|other}"))), "1")
    assert player_view(game).scene.text == "same"


def test_long_chains_of_names_are_checked_without_writing_them_out():
    chain = {"w0": formula("1")} | {f"w{n}": formula(f"w{n - 1}") for n in range(1, 1500)}
    words = {f"p{n}": f"{{p{n + 1}}}{{p{n + 1}}}" for n in range(200)} | {"p200": "Ha"}
    raw = hall(line("{p0}"), variables=doubling(200) | chain, groups=phrases(**words))
    assert set(codes(content_of(raw), tier=1)) == {"past_limit"}


def test_a_null_does_not_excuse_a_record_from_its_checks():
    raw = hall(change("secret = lamp"))
    nodes_of(raw)["hall"]["steps"][0]["effects"][0]["percent"] = None
    raw["campaign"]["content"]["variables"]["secret"]["min"] = None
    assert codes(content_of(raw), tier=1) == ["invalid_consequence_value"]


def test_logic_that_cannot_be_read_is_kept_wherever_it_was_typed():
    raw = hall(change("n = 1"), if_(("lamp",)), command("give", "name", "1"), line("A"))
    steps = nodes_of(raw)["hall"]["steps"]
    steps[0]["effects"], steps[1]["arms"][0]["when"], steps[2]["args"][1] = ["n +="], "n >", "n *"
    steps[3]["when"] = raw["campaign"]["content"]["variables"]["six"]["formula"] = "(n"
    content = content_of(raw)
    assert codes(content, tier=1) == ["unreadable_logic"] * 5
    assert json.loads(text_of(content)) == json.loads(json.dumps(raw))


def test_a_finding_inside_steps_is_placed_in_the_writers_words():
    drawer = pick("force", line("One."), change("n = 1"), line("{secret}")) | {"label": "Force the drawer"}
    content = content_of(hall(choices("c", pick("wait"), drawer)))
    (finding,) = check_content(content, tier=1)
    assert (finding.where, finding.node, finding.choice) == (
        "Hall › “Force the drawer” › line 2",
        "hall",
        "force",
    )
    secret = apply_fix(content, finding.place, keystroke_fix(finding)).apply(content)[VARIABLES]["secret"]
    assert (secret.printable, secret.visible) == (True, None)


def start(*steps, ways=(), **more):
    return menu(way("go", "end"), *ways, steps=steps or None, text="Start.", **more)


def story_of(first, variables=None, groups=None, **nodes):
    return tale({"start": first, "end": ending(text="End."), **nodes}, variables, **groups or {})


LAMP = {"lamp": flag()}
STRUCTURES = [
    (story_of(start(call("c", "a")), a=passing("b"), b=routine()), []),
    (story_of(start(call("c", "a")), a=routine(call("c", "b")), b=routine()), []),
    (story_of(start(offers=["a"]), a=menu(way("bag", "b", call=True)), b=routine()), []),
    (story_of(start(), inn=passing("end", entry=True)), []),
    (story_of(passing("end", choices("c", pick("a"), pick("b", jump("a")))), a=ending("a", line("A."))), []),
    (story_of(start(ways=[way("on", "a")]), a=routine(jump("end"))), []),
    (story_of(start(choices("c", pick("a", jump("end"), once=True)), line("A."))), []),
    (
        story_of(start(), a=menu(offers=["b"], text="A."), b=menu(text="B.")),
        [("unreachable_node", "a"), ("unreachable_node", "b")],
    ),
    (story_of(start(ways=[way("on", "a")]), a=routine()), [("return_without_caller", "a")]),
    (
        story_of(start(if_(("turn > 0", RETURN)))),
        [("return_without_caller", "start.steps[0].arms[0].steps[0]")],
    ),
    (story_of(start(call("c", "a"), ways=[way("on", "a")]), a=routine()), [("return_without_caller", "a")]),
    (
        story_of(start(call("c", "a", "lamp = true")), LAMP, a=passing("end")),
        [("call_never_returns", "start.steps[0]")],
    ),
    (
        story_of(start(call("c", "a")), a=passing("end", call("c", "b")), b=routine()),
        [("call_never_returns", "start.steps[0]")],
    ),
    (story_of(start(ways=[way("on", "end", call=True)])), [("call_never_returns", "start.choices[1]")]),
    (
        story_of(
            start(call("c", "a"), ways=[way("on", "pit")]),
            pit=menu(way("ask", "a", call=True), text="Pit."),
            a=routine(),
        ),
        [("no_path_to_ending", "pit")],
    ),
    (
        story_of(start(ways=[way("on", "a")]), a=passing("a", call("c", "b")), b=routine()),
        [("unreachable_cycle", "a"), ("no_path_to_ending", "a"), ("no_path_to_ending", "b")],
    ),
    (
        story_of(start(choices("c", pick("a", jump("end"), line("A."), line("B.")), pick("b")))),
        [("unreachable_step", "start.steps[0].choices[0].steps[1]")],
    ),
    (
        story_of(start(if_(("turn > 0", jump("end")), otherwise=[jump("end")]))),
        [("unreachable_step", "start.steps[0]")],
    ),
    (story_of(start(line(""), line(" ", runsOn=True))), [("empty_text", "start.steps[0].textKey")]),
    (story_of(start(line("{if lamp: A}")), LAMP), [("variable_never_set", "lamp")]),
    (
        story_of(start(ways=[way("on", "end", needs="lamp")]), LAMP, {"settleGuard": 99}),
        [("variable_never_set", "lamp")],
    ),
    (story_of(start(ways=[way("on", "end", needs="lamp")]), LAMP), []),
    (story_of(start(line("A.", when="lamp")), {"lamp": flag(setByGame=True)}), []),
    (story_of(start(ask("q", "name"), line("A.", when='name == "a"')), {"name": text()}), []),
    (
        story_of(start(), None, {"tags": {"shake": {}}, "commands": {"wave": {}}} | phrases(they="she")),
        [("unused_declaration", "wave"), ("unused_declaration", "they"), ("unused_declaration", "shake")],
    ),
    (
        story_of(start(line("{cylce: a|b}"), line("{if turn > 1 a|b}"), line("{note: a|b}"))),
        [("unreadable_placeholder", f"start.steps[{n}].textKey") for n in (0, 1)],
    ),
]


@pytest.mark.parametrize(("raw", "expected"), STRUCTURES)
def test_the_structure_of_calls_and_steps(raw, expected):
    content = content_of(raw)
    findings = check_content(content)
    assert [(finding.code, finding.field.split(".", 3)[3]) for finding in findings] == expected
    for finding in findings:
        assert_fixes_mend(content, finding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            hall(call("c", "talk", "n = 1")),
            hall(call("c", "talk", "n = 1"), nodes={"talk": routine(parameters=["lamp"])}),
        ),
        (hall(offers=["a"], nodes={"a": menu()}), hall(offers=["a"], nodes={"a": routine()})),
        (hall(line("{if visited.a: A}"), nodes={"a": routine()}), hall(line("{if visited.a: A}"))),
        (
            hall(line("A", tags=["music:organ"])),
            hall(line("A", tags=["music:organ"]), groups={"tags": {"music": {}}}),
        ),
        *[
            [
                hall(change("n = random(1, w)"), variables={"v": formula(term), "w": formula("v")})
                for term in "20"
            ],
            [hall(line("{a}" * 30), groups=phrases(a="{b}", b="{n}" * count)) for count in (1, 30)],
        ],
    ],
)
def test_a_remembered_node_is_checked_again_when_what_it_uses_changes(before, after):
    old, new, memory = content_of(before), content_of(after), CheckCache()
    tables = {
        name: {
            key: kept if (kept := old.tables[name].get(key)) == value else value
            for key, value in table.items()
        }
        for name, table in new.tables.items()
    }
    assert check_story(old, 1, memory) == [] and tables["nodes"]["hall"] is old[NODES]["hall"]
    assert check_story(Content(tables), 1, memory) == check_story(new, 1) != []


@pytest.mark.parametrize("effect", ["gold *= gold", "gold = square", "gold += 10%"])
def test_a_list_of_effects_that_doubles_at_each_one_is_past_the_limit(effect):
    def errors(count):
        variables = {"gold": number(3), "square": formula("gold * gold")}
        raw = tale({"end": ending("end", change(", ".join([effect] * count)))}, variables)
        return [(found.code, found.place.path[:3]) for found in check_content(content_of(raw), 1)]

    assert errors(5) == []
    assert errors(40) == [("past_limit", ("steps", 0, "effects"))]


def test_a_return_with_no_caller_offers_to_make_its_choices_come_back():
    content = content_of(story_of(start(ways=[way("on", "a")]), a=routine()))
    (finding,) = check_content(content)
    assert [fix.label for fix in finding.fixes] == ["Make the choices that lead here come back"]


def test_a_parameter_is_not_offered_to_become_a_named_value():
    raw = story_of(start(call("c", "a")), LAMP, a=routine(line("{if lamp: A}"), parameters=["lamp"]))
    (finding,) = (each for each in check_content(content_of(raw)) if each.code == "variable_never_set")
    assert finding.fixes == ()
