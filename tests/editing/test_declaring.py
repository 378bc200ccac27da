"""Declare suits every use, and one keystroke never changes what was typed."""

import pytest

from storyproof.editing.fixes import apply_fix, keystroke_fix
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.validation.validator import check_content
from tests.support.packs import packed
from tests.support.stories import END, SHOWN, badge, codes, content_of, go, one_of, scene, story


def declared(content):
    finding = next(each for each in check_content(content) if each.code == "undeclared_variable")
    return apply_fix(content, finding.place, keystroke_fix(finding)).apply(content)


def picking(*effects, gates=(), **more):
    nodes = {
        "start": scene(*(go(f"pick{index}", "hall", effect) for index, effect in enumerate(effects))),
        "hall": scene(
            go("on", "end"), *(go(f"if{index}", "end", needs=gate) for index, gate in enumerate(gates))
        ),
        "end": END,
    }
    return story(nodes, **more)


def test_three_choices_give_three_values():
    text = "{who, select, she {She} he {He} they {They}} left."
    content = declared(content_of(picking("who = she", "who = he", "who = they")))
    assert (content[VARIABLES]["who"].values, codes(content)) == (("she", "he", "they"), [])
    raw = picking("who = she", "who = he", "who = they", strings={"end": text})
    assert codes(declared(content_of(raw))) == []


@pytest.mark.parametrize(
    "raw",
    [
        picking("who = she", "who = he", None),
        picking("who = she", "who = he", achievements=[badge("her", "who == she")]),
        picking("who = she", "who = he", strings={"start": "{who, select, she {Hm} other {Oh}}"}),
        picking("who = she"),
    ],
)
def test_it_starts_unset_if_a_player_could_meet_it_before_choosing(raw):
    assert declared(content_of(raw))[VARIABLES]["who"].initial == "unset"


def test_conditions_selects_achievements_and_packs_give_values_too():
    raw = picking(
        "who = she",
        gates=["who == he", "not who in [they, it]", "who contains th", "who != none"],
        achievements=[badge("odd", "who == xe")],
        strings={"end": "{who, select, ze {Ze} other {Oh}}"},
    )
    records = {
        "nodes": {"hall": scene(go("on", "end", "who = one", labelKey="hall.on"), id="hall", textKey="hall")}
    }
    content = declared(packed(raw, {"en": {"records": records}}))
    assert set(content[VARIABLES]["who"].values) == {"unset", "she", "he", "they", "it", "xe", "ze", "one"}


@pytest.mark.parametrize(
    ("effect", "gates", "text", "wanted"),
    [
        ("x += 1", ["x"], "", "int"),
        (None, ["x", "x >= 3"], "", "int"),
        (None, ["x != none", "x == 2"], "", "int"),
        ("x = true", [], "{x}", "bool"),
        ("x = calm", [], "{x}", "enum"),
        ("x = calm", ["x", "not x"], "", "enum"),
        (None, ["not x"], "{x}", "bool"),
        (None, [], "{x, select, true {Lit} other {Dark}}", "bool"),
        (None, [], "{x} {x, select, calm {Hm} other {Oh}}", "enum"),
        (None, ["x"], "{x, plural, other {#}}", "int"),
        (None, [], "{x}", "int"),
    ],
)
def test_the_type_is_the_same_from_whichever_use_it_is_declared(effect, gates, text, wanted):
    content = content_of(picking(effect, gates=gates, strings={"end": text}))
    findings = [each for each in check_content(content) if each.code == "undeclared_variable"]
    mended = [apply_fix(content, each.place, each.fixes[0]).apply(content) for each in findings]
    assert {each[VARIABLES]["x"].type for each in mended} == {wanted}


@pytest.mark.parametrize(
    ("choice", "text"),
    [
        (go("go", "end", "gender = male"), "Hi"),
        (go("go", "end", needs="gender == male"), "Hi"),
        (go("go", "end", needs="gender in [female, male]"), "Hi"),
        (go("go", "end"), "{gender, select, male {Sir} other {Madam}}"),
        (go("go", "end", "gender2 = male"), "Hi"),
        (go("go", "end"), "{gender2, select, male {Sir} other {Madam}}"),
    ],
)
def test_the_first_fix_adds_male_and_does_not_make_it_female(choice, text):
    variables = {"gender": one_of("female", **SHOWN)}
    content = content_of(story({"start": scene(choice), "end": END}, variables, strings={"start": text}))
    (finding,) = check_content(content, 1)
    mended = apply_fix(content, finding.place, finding.fixes[0]).apply(content)
    assert keystroke_fix(finding) == finding.fixes[0] and mended[NODES] == content[NODES]
    assert any("male" in each.values for each in mended[VARIABLES].values()) and codes(mended, 1) == []


@pytest.mark.parametrize(
    ("choice", "labels", "applied"),
    [
        (go("go", "end2"), ["Create “end2”", "Use “end”", "Remove this way out"], "Create “end2”"),
        (go("go", "end", needs="visited.end2"), ["Use “end”"], None),
        (go("go", "end", needs="ending == end2"), ["Use “end”"], None),
        (go("go", "end", cost=3), ["Remove “cost”"], None),
    ],
)
def test_a_near_match_or_a_removal_is_offered_and_never_applied_unseen(choice, labels, applied):
    (finding,) = check_content(content_of(story({"start": scene(choice), "end": END})), 1)
    assert [fix.label for fix in finding.fixes] == labels
    assert getattr(keystroke_fix(finding), "label", None) == applied
