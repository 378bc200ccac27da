import pytest

from storyproof.base.errors import EditError
from storyproof.editing.find_replace import find_everywhere, replace_hits
from storyproof.editing.references import referenced_keys
from storyproof.editing.texts import set_text, text_at
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.edits.usage import variable_uses
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import ENVELOPE
from storyproof.model.records import walk
from storyproof.model.text_keys import TEXT_FIELDS, text_keys
from storyproof.project.folder import open_project
from storyproof.project.samples import find_sample
from storyproof.text.words import Search, word_spans
from storyproof.validation.mentions import mentions

TEXT = NODES.place("start", "text_key")


def with_text(text):
    content = starter_story("The coin")
    return set_text(content, TEXT, text).apply(content)


def replaced(content, search, new):
    return replace_hits(content, find_everywhere(content, search), search, new).apply(content)


@pytest.mark.parametrize(
    ("text", "search", "new", "result"),
    [
        ("A coin, {coins} Coins", Search("coin"), "gem", "A gem, {coins} gems"),
        ("A coin, Coin, coins", Search("coin", True, True), "gem", "A gem, Coin, coins"),
        (
            "{n, plural, one {# one} other {# other}}",
            Search("o"),
            "0",
            "{n, plural, one {# 0ne} other {# 0ther}}",
        ),
        ("It’s it's", Search("it's"), r"\1 $0", r"\1 $0 \1 $0"),
        ("a.c abc (a.c)", Search("a.c"), "", " abc ()"),
        ("Жаба жаба", Search("ЖАБА", whole_words=True), "змия", "змия змия"),
    ],
)
def test_only_prose_is_replaced_and_both_sides_are_plain_text(text, search, new, result):
    assert text_at(replaced(with_text(text), search, new), TEXT) == result


def test_titles_follow_but_a_node_keeps_its_id():
    content = replaced(replaced(with_text(""), Search("coin"), "gem"), Search("Start"), "Dawn")
    assert (content.one(ENVELOPE).catalog.title, node_title(content, "start")) == ("The gem", "Dawn")


@pytest.mark.parametrize(
    ("search", "new", "cause"), [(Search("coin"), "{", "would break"), (Search("Start"), " ", "no name")]
)
def test_one_replacement_that_cannot_be_made_stops_them_all(search, new, cause):
    with pytest.raises(EditError, match=cause):
        replaced(with_text("{n, plural, other {# coin}}"), search, new)


def test_a_text_that_changed_after_the_preview_stops_them_all():
    hits = find_everywhere(with_text("A coin"), Search("coin"))
    with pytest.raises(EditError, match="has changed"):
        replace_hits(with_text("Two coins"), hits, Search("coin"), "gem")


def test_the_words_to_spell_leave_out_syntax_and_numbers():
    text = "*Don’t* pay {n, plural, one {# cöin} other {# coins}} to R2D2 or l'{item}."
    assert [text[start:end] for start, end in word_spans(text)] == [
        *("Don’t", "pay", "cöin", "coins", "to", "or", "l")
    ]


def test_the_quick_lookups_agree_with_a_walk_over_the_sample():
    content = open_project(find_sample("keep-warm").folder).content
    for node in content[NODES].values():
        parts = [part for _, part in walk(node)]
        named = [getattr(each, "var", None) or getattr(each, "field", "") for each in parts]
        assert TEXT_FIELDS.located(node) == list(text_keys(node))
        assert TEXT_FIELDS.values(node) == [key for _, key in text_keys(node)]
        assert all(mentions(node, {name}) for name in named if name) and not mentions(node, {"var.none"})
        assert sorted(referenced_keys(node, VARIABLES.name, ["var"])) == sorted(
            name for each in named if (name := each.removeprefix("var.")) in content[VARIABLES]
        )
    verbs = {use.verb for name in content[VARIABLES] for use in variable_uses(content, name)}
    assert verbs == {"Changes", "Prints", "Reads"}
