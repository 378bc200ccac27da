"""Translating steps, variations, conditional words and phrases."""

import json
import random
from contextlib import closing

import pytest

from storyproof import Action, ContentError, advance, new_game, player_view, state_hash
from storyproof.base.errors import EditError
from storyproof.drafting.parts import Ask
from storyproof.drafting.translation import Translate
from storyproof.kinds.story.edits.renames import rename_value, rename_variable
from storyproof.kinds.story.schema import COMMANDS, NODES, PHRASES, TAGS, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.packs import edits
from storyproof.packs.damage import Cell, find_damage
from storyproof.packs.findings import PackChecker, check_with_packs
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.pack_json import write_pack
from storyproof.packs.phrases import inlined
from storyproof.packs.plural_forms import Options, join_forms, split_forms
from storyproof.packs.previews import previews
from storyproof.packs.pseudo import pseudo_text
from storyproof.packs.reskin import keep_in_pack
from storyproof.packs.schema import PACKS, entries_of
from storyproof.packs.search import Filter, Finder, memory_matches
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.project.folder import create_project, open_project
from storyproof.project.pack_exchange import export_strings, plan_import
from storyproof.text.placeholders import escape_alternatives, render, unescape_alternatives
from storyproof.text.words import Search, word_count, word_spans
from storyproof.validation.validator import playable_campaign
from storyproof.workers.client import Worker
from storyproof.workers.tasks import check_all
from tests.support.generated_scenes import random_action, rich_story
from tests.support.packs import (
    KNOCK,
    LAMP,
    edited,
    entry_of,
    ferry,
    inn,
    on,
    packed,
    polish,
    state_in,
    status_of,
    text_in,
)
from tests.support.scenes import call, ending, formula, jump, line, menu, passing, routine, tale, way
from tests.support.stories import FIXTURES, content_of

KNOCKS, HALL, LEFT = "knock", "hall", "left"
AGAIN = ("Wait", Action("who", {"answer": "Ola"}), "again")
DATIVE = {"jej": "{hero, select, felix {mu} other {jej}}"}


def problems(key, translation, raw=None, **fields):
    content = packed(raw or inn(), polish({key: translation} | fields.pop("others", {}), **fields))
    table = StringTable(content)
    return LineChecks(table, "pl").problems(table.row_of[key])


def codes(*arguments, **fields):
    return [problem.code for problem in problems(*arguments, **fields)]


def read(content, times, packs=("pl",)):
    return [text_in(content, packs, *AGAIN * time) for time in range(times)]


def test_every_text_is_listed_in_reading_order_with_its_context():
    table = StringTable(content_of(inn()))
    rows = [(table.sources[row], table.context(row)) for row in range(len(table.lines))]
    told = [(words, about.role, about.speaker, about.leads_here) for words, about in rows]
    first = told.index(("a key", "key, as listed in Bag", None, ()))
    assert told[first + 2 : first + 16] == [
        ("Captain {name}", "What {title} says in other lines", None, ()),
        ("An inn.", "Text", None, ()),
        (KNOCK, "Line", "Imre", ()),
        (LAMP, "Line", None, ()),
        ("{they} left {mood}.", "Line", None, ()),
        ("Ask", "Choice", None, ()),
        ("Too poor.", "Why it is locked", None, ()),
        ("No rooms.", "Line", "Imre", ("Start › “Ask”",)),
        ("Wait", "Choice", None, ()),
        ("Your name?", "Question, with a typed answer", None, ()),
        ("again", "Choice", None, ()),
        ("leave", "Choice", None, ()),
        ("Well met.", "Line", None, ("Start › “Ask”",)),
        ("Out.", "Text", None, ("Start › “leave”", "Talk")),
    ]


def test_a_shared_scene_is_read_after_its_first_call_and_a_jump_is_followed():
    nodes = {
        "start": passing("m", call("one", "z"), text="start"),
        "m": menu(way("on", "a"), steps=[call("two", "z"), jump("y")], text="m"),
        "y": passing("a", text="y"),
        "z": routine(text="z"),
        "a": ending(text="a"),
    }
    sources = StringTable(content_of(tale(nodes))).sources
    assert [source for source in sources if source in nodes] == ["start", "z", "m", "y", "a"]


def test_a_translation_may_be_built_unlike_its_source():
    strings = {
        KNOCKS: "Puka {order: raz|dwa}.",
        HALL: "{cycle: Sień|Izba} {if not lamp: ciemna|jasna}.",
        LEFT: "{title} {hero, select, felix {wyszedł} other {wyszła}} "
        "{mood, select, calm {cicho} other {zła}}.",
        "title.0": "Kapitan {name}",
    }
    content = packed(inn(), polish(strings))
    assert PackChecker().of_lines(content, "pl")[1] == {}
    assert [page.split("\n\n")[-3:] for page in read(content, 3)] == [
        ["Puka raz.", "Sień ciemna.", "Kapitan Ada wyszedł cicho."],
        ["Puka dwa.", "Izba ciemna.", "Kapitan Ola wyszedł cicho."],
        ["Puka dwa.", "Sień ciemna.", "Kapitan Ola wyszedł cicho."],
    ]


@pytest.mark.parametrize(
    ("key", "translation", "expected"),
    [
        (KNOCKS, "Puka.", ["variation_lost"]),
        (KNOCKS, "Puka {shuffle: raz.|dwa?|trzy!|cztery…}", []),
        (KNOCKS, "Puka {shuffle: raz?|dwa.}", []),
        (KNOCKS, "Puka {shuffle: raz?|dwa!}", ["end_punctuation_differs"]),
        (HALL, "Sień.", ["condition_lost"]),
        (HALL, "Sień {if coins > 2: jasna|ciemna}.", ["condition_lost"]),
        (HALL, "Sień {lamp, select, true {jasna} other {ciemna}}.", []),
        (LEFT, "{they} {mood}.", []),
        (LEFT, "Wyszło {mood}.", ["placeholder_lost"]),
        (LEFT, "{they} {if mood == calm: cicho|głośno}.", ["placeholder_lost"]),
        (LEFT, "{if hero == pia: Wyszła|Wyszedł} {mood}.", []),
        (LEFT, "{they} {mood} {coins}.", ["placeholder_added"]),
        ("bag.key", "{they}", ["placeholder_added"]),
    ],
)
def test_what_is_lost_in_translation_is_told_and_nothing_else(key, translation, expected):
    assert codes(key, translation) == expected


@pytest.mark.parametrize(
    "translation",
    [
        "{hero}",
        "{cycle: raz|{lamp}}",
        "{if lampa: a|b}",
        "{if lamp > : a|b}",
        "{if  : a|b}",
        "{if hero == nikt: a|b}",
        "{if 1d6 > 3: a|b}",
        "{if lamp: a|b|c}",
        "{cycle: raz|dwa",
        "Puka {jeśli lamp: raz}.",
        "Puka {cykl: raz|dwa}.",
        "{bag, select, key {a} other {b}}",
        "{they, select, other {b}}",
    ],
)
def test_a_translation_that_cannot_be_played_is_an_error_and_is_never_shown(translation):
    found = problems(KNOCKS, translation)
    assert found[0].is_error
    content = packed(inn(), polish({KNOCKS: translation}))
    if found[0].stops_pack:
        with pytest.raises(ContentError):
            state_in(content, ["pl"])
    else:
        assert "It knocks once." in text_in(content, ["pl"])


def test_a_condition_is_checked_again_when_what_it_names_is_gone():
    checker, content = PackChecker(), packed(inn(), polish({HALL: "{if lamp and visited.talk > 0: A|B}."}))
    assert checker.of_lines(content, "pl")[1] == {}
    nodes = {key: node for key, node in content[NODES].items() if key != "talk"}
    assert checker.of_lines(type(content)({**content.tables, NODES.name: nodes}), "pl")[1] == {
        HALL: ("broken",)
    }


def test_phrases_that_use_each_other_are_an_error_unless_one_is_a_draft():
    assert codes("they.0", "{title}", others={"title.0": "{they}"}) == ["circular_definition"]
    assert "circular_definition" not in codes(
        "they.0", "{title}", others={"title.0": {"text": "{they}", "state": "draft"}}
    )
    assert codes(KNOCKS, "{a}.", phrases={"a": "{b}", "b": "{a}"}) == ["circular_definition"]
    for pack in (
        polish({"they.0": "{title}", "title.0": "{they}"}),
        polish({KNOCKS: "{a}"}, phrases={"a": "{a}"}),
    ):
        with pytest.raises(ContentError):
            state_in(packed(inn(), pack), ["pl"])


def test_phrases_that_double_at_each_level_stop_growing():
    phrases = {f"p{level}": f"{{p{level + 1}}}" * 9 for level in range(30)}
    assert len(inlined("{p0}", phrases)) < 25_000


def test_a_packs_own_phrases_play_are_inherited_and_follow_a_rename():
    packs = polish({LEFT: "Daj {jej} {mood}."}, phrases=DATIVE)
    content = packed(
        inn(), packs | {"szl": {"locale": "pl", "dependsOn": on("pl"), "strings": {HALL: "To {jej}."}}}
    )
    assert codes(LEFT, "Daj {jej} {mood}.", phrases=DATIVE) == []
    assert text_in(content, ["szl"]).endswith("To mu.\n\nDaj mu calm.")
    assert state_hash(state_in(content, ["pl"])) == state_hash(state_in(content, []))
    content = edited(edited(content, rename_variable, "hero", "who"), rename_value, "who", "felix", "jan")
    assert content[PACKS]["pl"].phrases == {"jej": "{who, select, jan {mu} other {jej}}"}
    assert codes(KNOCKS, "{x}", phrases={"x": "{hero}"})[0] == "non_visible_variable_in_text"


@pytest.mark.parametrize("phrase", [("two words", "a"), ("lamp", "a"), ("they", "a"), ("x", "{cycle: a")])
def test_an_own_phrase_needs_a_free_name_and_readable_words(phrase):
    with pytest.raises(EditError):
        edits.set_phrases(packed(inn(), polish()), "pl", [phrase])


def test_options_are_prose_and_keywords_and_conditions_are_not():
    text = "Go {once: once more|on} {if once_seen and lamp: if you {order: can|dare}}"
    assert [text[start:end] for start, end in word_spans(text)] == [
        "Go",
        "once",
        "more",
        "on",
        "if",
        "you",
        "can",
        "dare",
    ]
    assert word_count(text) == 8
    assert Search("once").replaced(text, "twice") == text.replace("once more", "twice more")
    assert [Search(sign).spans(text) for sign in ("|", "}", "lamp", ":")] == [[]] * 4
    assert (
        pseudo_text("{cycle: a|b} {if lamp: c} \\{once: d}", False)
        == "[{cycle: åå|bb} {if lamp: çç} \\{once: đđ}]"
    )
    asking = Cell("{cycle: Kto?|co tam?|jak?} {if lamp_is_burning: да}", "Who?")
    assert find_damage([asking], "pl") == [None]
    assert find_damage([Cell("{if lamp and the_door is open: Да|Не}", "Yes")], "bg") == [None]


def test_the_glossary_limits_search_and_memory_read_the_options():
    glossary = [{"source": "twice", "target": "cycle"}, {"source": "cycle", "target": "rower"}]
    (problem,) = problems(KNOCKS, "Puka {cycle: raz|dwa}.", glossary=glossary)
    assert "“twice”" in problem.message
    content = packed(inn(), polish({KNOCKS: "{cycle: a|{title}}."}), limits={KNOCKS: 10})
    assert PackChecker().of_lines(content, "pl")[1] == {KNOCKS: ("too_long",)}
    table = StringTable(content)
    found = [Finder(table).rows(Filter(text=words), "pl", ["pl"], {}) for words in ("feebly", "cycle")]
    assert found == [[table.row_of[KNOCKS]], []]
    test = "{if lamp and coins > 3 and mood == calm: "
    content = packed(inn(hall=test + "Run}"), polish({HALL: "Biegnij"}))
    assert memory_matches(content, "pl", KNOCKS, test + "Sleep}") == []
    assert [match.likeness for match in memory_matches(content, "pl", KNOCKS, "{if lamp: Run}")] == [99]


def test_a_model_is_told_how_to_treat_options_and_what_phrases_say():
    task = Translate(packed(inn(), polish({"they.0": "Ono"})), Ask(task="translate", pack="pl"))
    assert "copy all up to the colon exactly" in task.instructions()
    assert "- {they} → Ono" in task.context()


def test_boxes_give_the_text_back_and_no_typing_breaks_them_apart():
    for text in (KNOCK, LAMP, '{if name == "a:b": x}{once:  a||{cycle: b|c}} \\{cycle: d|e}'):
        assert join_forms(split_forms(text)) == text
    assert split_forms(join_forms(["", Options("if", ["a|b", ""], "x: {"), ""]))[1] == Options(
        "if", ["a∣b", ""], "x"
    )


def test_the_preview_shows_each_option_once():
    variables = StringTable(packed(inn(), polish())).texts_in["pl"].variables
    text = "{if lamp: {once: a|b}|{bag}}"
    assert previews(text, "pl", variables, lambda _: "klucz") == [
        ("bag = key + rope, if lamp, time 1", "a"),
        ("bag = key + rope, if lamp, time 2", "b"),
        ("bag = key + rope, if lamp, time 3", ""),
        ("bag = key + rope, unless lamp", "klucz i rope"),
    ]


@pytest.mark.parametrize("name", ["it.po", "it.xlf", "it.xlf2", "it.csv", "it.tsv", "it.xlsx"])
def test_the_new_texts_go_out_and_come_back_exactly(name, tmp_path):
    strings = {
        KNOCKS: "{cycle:  raz |\ndwa||<trzy> & cztery}",
        HALL: '{if name == "a:b" and coins < 3: =1|{jej}} \\{once: a|b}',
        LEFT: "{coins, plural, one {{order: #|jeden}} few {#} many {#} other {#}}",
        "they.0": "{hero, select, felix {On} other {Ona}}",
        "bag.key": "klucz",
    }
    raw = inn(left="{coins, plural, one {{cycle: a|#} coin} other {{if lamp: #|some} coins}}")
    content, empty = packed(raw, polish(strings, phrases=DATIVE)), packed(raw, polish(phrases=DATIVE))
    export_strings(content, "pl", tmp_path / name)
    plan = plan_import(empty, "pl", tmp_path / name)
    assert {change.outcome for change in plan.changes} == {"added", "blank"}
    assert plan.patch.apply(empty)[entries_of("pl")] == content[entries_of("pl")]


def test_an_import_takes_a_select_on_a_hidden_variable_and_lists_a_bad_condition(tmp_path):
    rows = f'key,source,target\ninn,,"{DATIVE["jej"]}"\n{HALL},,{{if lampa: a|b}}\n'
    (tmp_path / "it.csv").write_text(rows)
    plan = plan_import(packed(inn(), polish()), "pl", tmp_path / "it.csv")
    assert [change.outcome for change in plan.changes] == ["added", "broken"]


@pytest.mark.parametrize("seed", range(11))
def test_a_pack_of_text_changes_no_hash(seed):
    raw, chance = rich_story(seed), random.Random(seed)
    shapes = (
        "Nic.",
        "{shuffle: a|b|c|d}",
        "{once: a}{cycle: b|c}",
        "{if b > 0: {order: a|b}|{mood, select, other {c}}}",
    )
    lines = StringTable(content_of(raw)).lines
    content = packed(
        raw, polish({line.key: chance.choice(shapes) for line in lines if line.has_placeholders})
    )
    games = [
        new_game(playable_campaign(apply_packs(content, packs), "it"), str(seed)) for packs in ([], ["pl"])
    ]
    for _ in range(25):
        assert state_hash(games[0]) == state_hash(games[1]) and games[0].inner == games[1].inner
        assert "{" not in player_view(games[1]).scene.text
        if not (action := random_action(games[0], chance)):
            break
        games = [advance(game, action).state for game in games]


def test_a_reskin_replaces_steps_named_values_phrases_tags_and_commands():
    content = packed(inn(), polish())
    other = content_of(
        tale(
            {
                "start": ending(
                    "end", line("{rank} {worth}", tags=["hum"]), {"kind": "command", "command": "ring"}
                )
            },
            {"worth": formula("6 * 7", printable=True)},
            phrases={"rank": "Major"},
            tags={"hum": {}},
            commands={"ring": {}},
        )
    )
    start = other[NODES]["start"]
    step = start.steps[0].edited(text_key="own")
    tables = dict(apply_packs(content, ["pl"]).tables)
    for table in (VARIABLES, PHRASES, TAGS, COMMANDS):
        tables[table.name] = {**tables.get(table.name, {}), **other[table]}
    tables[NODES.name] = {
        **content[NODES],
        "start": start.edited(steps=(step, start.steps[1]), text_key="end.0"),
    }
    tables[STRINGS.name] = {**content[STRINGS], "own": "{rank} {worth}", "rank.0": "Major"}
    content = keep_in_pack(content, "pl", type(content)(tables)).apply(content)
    file = json.loads(json.dumps(write_pack(content, "pl")))
    assert (file["formatVersion"], set(file["records"])) == (
        3,
        {"nodes", "variables", "phrases", "tags", "commands"},
    )
    assert text_in(packed(inn(), {"pl": file}), ["pl"]) == "Out.\n\nMajor 42"


@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ({"strings": {"inn": "Gospoda."}}, 1),
        ({"strings": {"inn": "{cycle: a|b}"}}, 3),
        ({"strings": {"inn": DATIVE["jej"]}}, 3),
        ({"strings": {KNOCKS: "Puka."}}, 3),
        ({"phrases": DATIVE}, 3),
        ({"records": {"tags": {"shake": None}}}, 3),
        ({"records": {"variables": {"pet": {"type": "text", "initial": ""}}}}, 3),
    ],
)
def test_a_pack_is_written_as_the_oldest_version_that_holds_it(fields, version):
    assert write_pack(packed(inn(), polish(**fields)), "pl")["formatVersion"] == version


def test_a_released_pack_that_looks_like_the_new_syntax_reads_and_is_written_as_before():
    source, words = "Type {cycle: a|b}.", "Wpisz {cycle: a|b} i \\{if x: y}."
    strings = {key: {"text": words, "source": source, "state": "translated"} for key in ("label", "start")}
    content = packed(ferry(start=source, label=source), {"pl": {"strings": strings}})
    assert [status_of(content, key, "pl") for key in strings] == ["translated"] * 2
    assert text_in(content, ["pl"]) == entry_of(content, "label", "pl").text == words
    file = write_pack(content, "pl")
    assert (file["formatVersion"], file["strings"]) == (1, strings)


def test_escaping_leaves_the_braces_of_a_select_alone():
    text = "{m, select, calm {once: upon {cycle: a}} other {b}}"
    assert render(escape_alternatives(text), {"m": "calm"}, str, "en") == "once: upon {cycle: a}"
    assert unescape_alternatives(escape_alternatives(text)) == text


def test_the_frozen_third_version_plays_and_is_written_back_the_same(tmp_path):
    frozen = FIXTURES / "formats/packs-3"
    content = open_project(frozen).content
    assert read(content, 2)[1].endswith("Puka dwa.\n\nSień ciemna. {once: tak}\n\nDaj mu calm.")
    create_project(tmp_path, content)
    assert (tmp_path / "packs/pl.json").read_bytes() == (frozen / "packs/pl.json").read_bytes()


def test_a_phrase_that_only_a_translation_prints_is_not_unused():
    def unused(packs):
        content = packed(inn(), packs)
        with closing(Worker()) as worker:
            live, _ = worker.call(content, check_all())
        return [
            [finding.place.key for finding in findings if finding.place.table == PHRASES.name]
            for findings in (live, check_with_packs(content, (), 2)[1])
        ]

    assert unused(polish({"inn": "Gospoda, title."})) == [["title"], ["title"]]
    assert unused(polish({"inn": "Gospoda, {cycle: {title}|pani}."})) == [[], []]
    assert unused(polish({"inn": "Gospoda, {pan}."}, phrases={"pan": "pan {title}"})) == [[], []]
