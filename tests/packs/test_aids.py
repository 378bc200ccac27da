import itertools
import random

import pytest

from storyproof.kinds.story.lines import StoryTexts
from storyproof.model.content import STRINGS
from storyproof.model.envelope import campaign_locale
from storyproof.packs import plural_forms
from storyproof.packs.plural_forms import Forms, join_forms, split_forms
from storyproof.packs.previews import preview, sample_values
from storyproof.packs.pseudo import PSEUDO_PACKS, pseudo_text
from storyproof.packs.search import ANY_PROBLEM, Filter, Finder, memory_matches, replace_all, word_changes
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import TO_DO, StringTable
from storyproof.project.folder import open_project
from storyproof.text.placeholders import render
from tests.support.packs import COINS, VARIABLES, edited, entry_of, ferry, packed, text_in
from tests.support.stories import SAMPLE, codes, content_of, story

PRINTABLE = StoryTexts(content_of(story(variables=VARIABLES))).printable
WORDS = ["", " ", "a", "Да", "🙂", "\n", "'", "#", ",", "*x*", "{coins}", "{ odd }", "{}", "other"]


def random_text(rng, depth=0):
    def part():
        if depth > 1 or rng.random() < 0.7:
            return rng.choice(WORDS)
        head, selectors = rng.choice(
            [("coins, plural", ["=0", "one", "few"]), ("mood, select", ["calm", "wary"])]
        )
        chosen = [*rng.sample(selectors, rng.randint(0, 2)), "other"]
        return f"{{{head}, {' '.join(f'{each} {{ {random_text(rng, depth + 1)}}}' for each in chosen)}}}"

    return "".join(part() for _ in range(rng.randint(0, 4)))


def readings(text):
    cases = itertools.product((0, 1, 2, 5), ("calm", "wary"))
    return [render(text, {"coins": coins, "mood": mood}, str, "pl") for coins, mood in cases]


def test_splitting_into_fields_and_joining_loses_nothing():
    rng = random.Random(1)
    for _ in range(500):
        pieces = split_forms(text := random_text(rng))
        assert join_forms(pieces) == text
        shown = [
            each if isinstance(each, str) else plural_forms.with_all_forms(each, "pl", PRINTABLE)
            for each in pieces
        ]
        assert readings(join_forms(shown)) == readings(text)
        assert split_forms(cut := text[: rng.randint(0, len(text))]) and join_forms(split_forms(cut)) == cut


def test_odd_spacing_is_tidied_and_a_repeated_form_is_left_as_text():
    assert join_forms(split_forms("You have { coins ,plural,one{# coin}\n other{# coins} }.")) == COINS
    assert split_forms(twice := "{coins, plural, other {a} other {b}}") == [twice]


@pytest.mark.parametrize(
    ("locale", "labels"),
    [
        ("ja", ["Other (0, 1, 2…)"]),
        ("bg", ["One (1)", "Other (0, 2, 3…)"]),
        ("pl", ["One (1)", "Few (2, 3, 4…)", "Many (0, 5, 6…)"]),
        (
            "ar",
            [
                "Zero (0)",
                "One (1)",
                "Two (2)",
                "Few (3, 4, 5…)",
                "Many (11, 12, 13…)",
                "Other (100, 101, 102…)",
            ],
        ),
    ],
)
def test_the_fields_are_those_of_the_target_language(locale, labels):
    fields = plural_forms.with_all_forms(plural_forms.blank_like(COINS)[1], locale, PRINTABLE)
    assert [plural_forms.form_label(fields, each, locale) for each in fields.cases] == labels


def test_a_line_gets_forms_where_its_source_has_none():
    assert plural_forms.in_forms("{coins} zł", "coins", "pl", PRINTABLE) == (
        "{coins, plural, one {# zł} few {# zł} many {# zł} other {# zł}}"
    )
    assert plural_forms.in_forms("Hm", "mood", "pl", PRINTABLE) == "{mood, select, calm {Hm} wary {Hm}}"
    assert join_forms(["", Forms("coins", "plural", {"one": None}), ""]) == ""


def test_the_preview_shows_each_form_once():
    text = "{coins, plural, =0 {nic} one {# moneta} few {# monety} many {# monet} other {?}}"
    samples = sample_values(text, "pl", PRINTABLE)
    shown = [preview(text, each, "pl", PRINTABLE, str) for each in samples]
    assert shown == ["nic", "1 moneta", "2 monety", "5 monet"]


def test_a_pseudo_pack_stretches_words_and_leaves_placeholders_working():
    assert text_in(packed(ferry(), {}), ["pseudo"], "walk") == "[Ýöûû håvééé 1 çöîñññ.]"
    assert pseudo_text("Go {coins}", mirrored=True) == "\u200f[\u202eĞöö\u202c {coins}]"


@pytest.mark.parametrize("pack_id", PSEUDO_PACKS)
def test_the_sample_passes_tier_1_in_a_pseudo_pack(pack_id):
    content = open_project(SAMPLE).content
    pseudo = apply_packs(content, [pack_id])
    assert codes(pseudo, tier=1) == []
    assert campaign_locale(pseudo) == ("ar" if "mirrored" in pack_id else "en")
    assert all(len(pseudo[STRINGS][key]) > len(text) for key, text in content[STRINGS].items())


BULGARIAN = {
    "start": {"text": "Реката е широка.", "state": "reviewed", "note": "Danube"},
    "start.work": {"text": "Работи", "state": "draft"},
    "start.walk": {"text": "Тичай", "source": "Run"},
    "gone": {"text": "Реката е дълбока.", "source": "The river is deep."},
}


@pytest.mark.parametrize(
    ("wanted", "keys"),
    [
        (Filter(text="RIVER"), "start end"),
        (Filter(text="реката"), "start"),
        (Filter(text="danube"), "start"),
        (Filter(text="schwimmen"), "quay.swim"),
        (Filter(text="quay.pay"), "quay.pay"),
        (Filter(text="nowhere"), ""),
        (Filter(scene=" qua"), "quay quay.pay quay.swim"),
        (Filter(TO_DO, scene="Start"), "start.work start.walk"),
        (Filter(("stale",)), "start.walk"),
        (Filter(("obsolete",)), "gone"),
        (Filter(check=ANY_PROBLEM), "start start.work"),
        (Filter(check="too_long"), "start"),
    ],
)
def test_filters(wanted, keys):
    table = StringTable(
        packed(ferry(), {"bg": {"strings": BULGARIAN}, "de": {"strings": {"quay.swim": "Schwimmen"}}})
    )
    rows = Finder(table).rows(wanted, "bg", ["bg", "de"], {"start": ["too_long"], "start.work": ["broken"]})
    assert [table.lines[row].key for row in rows] == keys.split()


@pytest.mark.parametrize(
    ("old", "new", "match_case", "whole_words", "result"),
    [
        ("coin", "x", False, False, "xs {coins, plural, one {# x} other {#1 xs}} {coins} #"),
        ("coins", r"\1", True, True, r"Coins {coins, plural, one {# coin} other {#1 \1}} {coins} #"),
        ("#", "№", False, False, "Coins {coins, plural, one {# coin} other {#1 coins}} {coins} №"),
        *((old, "x", False, False, None) for old in ("one", "plural", "{coins}", "}", ".", "")),
    ],
)
def test_replacing_leaves_placeholders_alone(old, new, match_case, whole_words, result):
    text = "Coins {coins, plural, one {# coin} other {#1 coins}} {coins} #"
    content = packed(ferry(), {"bg": {"strings": {"quay": {"text": text, "state": "reviewed"}, "end": text}}})
    content = edited(content, replace_all, "bg", ["quay"], old, new, match_case, whole_words)
    entry = entry_of(content, "quay")
    assert (entry.text, entry.state) == ((result, "translated") if result else (text, "reviewed"))
    assert entry_of(content, "end").text == text


def test_memory_offers_confirmed_lines_of_the_same_language_best_first():
    packs = {
        "bg": {
            "strings": BULGARIAN
            | {"end": {"text": "Чернова.", "source": "The river is wide!", "state": "draft"}}
        },
        "bg-bg": {"strings": {"start": "Широка река."}},
        "pirate": {"locale": "bg", "isReskin": True, "strings": {"start": "Морето."}},
        "de": {"strings": {"start": "Der Fluss ist breit."}},
    }
    found = memory_matches(packed(ferry(), packs), "bg", "start", "The river is wide.")
    assert [(each.likeness, each.text, each.pack_id) for each in found] == [
        (100, "Широка река.", "bg-bg"),
        (88, "Реката е дълбока.", "bg"),
    ]


def test_a_change_of_source_is_shown_word_by_word():
    assert word_changes("The river is wide.", "The sea is wide.") == [
        ("same", "The "),
        ("gone", "river "),
        ("new", "sea "),
        ("same", "is wide."),
    ]
