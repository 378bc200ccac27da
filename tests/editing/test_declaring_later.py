"""Logic that is typed before its variables are declared."""

import pytest

from storyproof.kinds.story.edits import data, declarations, renames
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import STRINGS
from tests.support.packs import edited
from tests.support.scenes import change, ending, formula, line, set_of, tale
from tests.support.stories import content_of, number, one_of


def written(*steps, **variables):
    return content_of(tale({"start": ending("end", *steps)}, variables))


def added(content, name):
    """As the Data view does it."""
    content = edited(content, declarations.add_variable, "new_variable", 0)
    return edited(content, renames.rename_variable, "new_variable", name)


@pytest.mark.parametrize(
    ("effects", "condition", "expected"),
    [
        ("it -= price", None, "int"),
        ("it += reward", "it >= 3", "int"),
        ("it += key", None, "set"),
        ("it += key, it -= key", None, "set"),
        ("it -= key", "key in it", "set"),
    ],
)
def test_other_uses_say_whether_a_word_is_a_member_or_a_number(effects, condition, expected):
    content = written(change(effects), line("Hm.", when=condition))
    assert edited(content, declarations.declare_variable, "it")[VARIABLES]["it"].type == expected


@pytest.mark.parametrize("is_price_first", [True, False])
def test_a_shop_is_the_same_whichever_is_declared_first(is_price_first):
    steps = change("coins -= price"), line("{if coins == price: Just.}", when="coins != price")
    content = written(*steps)
    if not is_price_first:
        content = edited(content, declarations.declare_variable, "coins")
    content = edited(content, data.add_named_value, "new_value")
    content = edited(content, renames.rename_variable, "new_value", "price")
    if is_price_first:
        content = edited(content, declarations.declare_variable, "coins")
    wanted = written(*steps, coins=number(), price=formula("0"))
    assert (content[NODES], content[STRINGS]) == (wanted[NODES], wanted[STRINGS])
    assert content[VARIABLES]["coins"].type == "int"


def test_a_word_that_is_no_member_becomes_the_variable_of_its_name():
    steps = change("asked += who, last = who"), line("Again.", when="who in asked")
    declared = {"asked": set_of("ann"), "last": one_of("ann")}
    assert (
        added(written(*steps, **declared), "who")[NODES]
        == written(*steps, **declared, who=one_of("ann"))[NODES]
    )


def test_members_texts_and_values_that_are_still_to_be_listed_stay_words():
    steps = change("bag += key, mood = calm"), line("Open.", when='word == "key"')
    content = written(*steps, bag=set_of("key"), word={"type": "text", "initial": ""})
    assert added(added(content, "key"), "mood")[NODES] == content[NODES]
