import random

import pytest

from storyproof.editing import fields, texts
from storyproof.kinds.story.edits import declarations, nodes, renames
from storyproof.kinds.story.lines import StoryTexts
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import position
from storyproof.model.envelope import ENVELOPE
from storyproof.model.text_keys import entries, text_keys
from storyproof.packs import edits
from storyproof.packs.findings import PackChecker
from storyproof.packs.schema import PACKS, Entry, Term, records_of
from storyproof.packs.search import Filter, Finder
from storyproof.packs.string_table import StringTable, word_count
from storyproof.project.folder import open_project
from storyproof.text.lines import LineContext
from storyproof.validation.validator import check_content
from tests.support.edits import random_edit
from tests.support.packs import (
    VARIABLES,
    edited,
    entry_of,
    fare,
    ferry,
    on,
    pack_codes,
    packed,
    status_of,
    text_in,
)
from tests.support.slow import seed_cases
from tests.support.stories import END, SAMPLE, SHOWN, badge, go, one_of, scene, story

WIDE, RIVER = "The river is wide.", "Реката е широка."


def reworded(content, text="The river is deep."):
    return edited(content, texts.set_text, NODES.place("start", "text_key"), text)


def test_a_line_goes_from_missing_to_reviewed_and_stale_and_back():
    def now():
        return status_of(content, "start"), text_in(content, ["bg"]), pack_codes(content, "bg")

    content = packed(ferry(), {"bg": {}})
    assert now() == ("missing", WIDE, [])
    content = edited(content, edits.translate, "bg", "start", RIVER)
    assert now() == ("draft", WIDE, ["translation_draft"])
    content = edited(content, edits.confirm, "bg", ["start", "end"])
    assert now() == ("translated", RIVER, []) and entry_of(content, "end") is None
    content = reworded(edited(content, edits.confirm, "bg", ["start"], "reviewed"))
    assert now() == ("stale", RIVER, ["translation_stale"])
    assert status_of(reworded(content, WIDE), "start") == "reviewed"
    content = edited(content, edits.confirm, "bg", ["start"])
    assert entry_of(content, "start") == Entry(RIVER, "The river is deep.", "reviewed")


def test_a_stale_line_stays_stale_while_it_is_typed_over():
    content = reworded(packed(ferry(), {"bg": {"strings": {"start": RIVER}}}))
    content = edited(content, edits.translate, "bg", "start", "Реката е дълбока.")
    assert (status_of(content, "start"), text_in(content, ["bg"])) == ("stale", "The river is deep.")
    assert text_in(edited(content, edits.confirm, "bg", ["start"]), ["bg"]) == "Реката е дълбока."


def test_a_note_outlives_an_emptied_text_but_not_clearing():
    content = packed(ferry(), {"bg": {"strings": {"start": {"text": RIVER, "note": "Danube?"}}}})
    emptied = edited(content, edits.translate, "bg", "start", "")
    assert (entry_of(emptied, "start").note, status_of(emptied, "start")) == ("Danube?", "missing")
    assert entry_of(edited(content, edits.clear_lines, "bg", ["start"]), "start") is None


def test_a_deleted_lines_translation_is_kept_and_its_key_is_never_used_again():
    def with_cellar(content):
        content = edited(content, nodes.add_node, "Cellar", position(0, 0))
        content = edited(content, texts.set_text, NODES.place("cellar", "text_key"), "Dark.")
        return content, content[NODES]["cellar"].text_key

    content, key = with_cellar(packed(ferry(), {"bg": {}}))
    content = edited(edited(content, edits.translate, "bg", key, "Тъмно."), edits.confirm, "bg", [key])
    content = edited(content, nodes.delete_nodes, ["cellar"])
    assert (status_of(content, key), pack_codes(content, "bg")) == ("obsolete", ["translation_obsolete"])
    assert not edits.confirm(content, "bg", [key])
    content, new_key = with_cellar(content)
    assert (status_of(content, key), status_of(content, new_key)) == ("obsolete", "missing")


def test_renames_follow_into_translations_and_make_nothing_stale():
    source, text = (
        "{mood, select, calm {Hm} other {Oh}} {coins}",
        "{coins} {mood, select, calm {Хм} other {Ох}}",
    )
    content = packed(
        story(variables=VARIABLES, strings={"start": source}), {"bg": {"strings": {"start": text}}}
    )
    content = edited(content, renames.rename_variable, "coins", "gold")
    content = edited(content, renames.rename_value, "mood", "calm", "cool")
    assert entry_of(content, "start").text == "{gold} {mood, select, cool {Хм} other {Ох}}"
    assert (status_of(content, "start"), text_in(content, ["bg"])) == ("translated", "1 Хм")


def test_renames_follow_into_a_reskins_records():
    content = packed(ferry(), {"en": {"records": fare(1)}})
    content = edited(content, renames.rename_variable, "coins", "gold")
    content = edited(
        edited(content, renames.rename_node, "quay", "Pier"), renames.rename_node, "end", "Shore"
    )
    assert list(content[records_of("en", "nodes")]) == ["pier"]
    assert pack_codes(content, "en") == []
    assert text_in(content, ["en"], "walk", "pay") == "The river is behind you."


def test_renaming_a_value_follows_into_a_reskins_variable():
    raw = story(
        {"start": scene(go("go", "end", "mood = wary")), "end": END},
        {"mood": one_of("calm", "wary", **SHOWN)},
        strings={"start": "{mood}"},
    )
    records = {"variables": {"mood": one_of("wary", "calm", "wild", **SHOWN)}}
    content = edited(packed(raw, {"en": {"records": records}}), renames.rename_value, "mood", "wary", "shy")
    assert content[records_of("en", "variables")]["mood"].values == ("shy", "calm", "wild")
    assert (pack_codes(content, "en"), text_in(content, ["en"])) == ([], "shy")


def test_lines_are_in_story_order_with_their_context():
    nodes = {
        "start": scene(go("left", "west"), go("right", "east")),
        "a_end": END,
        "east": {"kind": "auto", "goto": "a_end", "passages": [{"speaker": "ann"}]},
        "west": {"kind": "auto", "goto": "a_end"},
    }
    strings = {"ann": "Ann", "start.right": "Turn *right*", "idle": "Never used"}
    raw = story(nodes, {}, [badge("done", "turn > 0")], strings, {"ann": {"nameKey": "ann"}})
    table = StringTable(packed(raw, {}))
    order = "title description ann start start.left start.right west east east.p0 a_end"
    assert [line.key for line in table.lines][:14] == [
        *order.split(),
        *("done.name", "done.description", "idle", "engine.session_ended"),
    ]
    assert table.context(table.row_of["east.p0"]) == LineContext(
        "East", "Passage", "Ann", ("Start › “Turn right”",)
    )


def test_progress_counts_lines_and_words_of_source():
    strings = {"start": RIVER, "quay": {"text": "Пари.", "state": "draft"}, "gone": "Няма."}
    lines, words = StringTable(packed(ferry(), {"bg": {"strings": strings}})).progress("bg")
    assert lines == {"translated": 1, "draft": 1, "obsolete": 1, "missing": 50}
    assert (words["translated"], words["draft"], words["obsolete"]) == (4, 4, 0)
    assert [word_count(each) for each in ("", "Две думи", "川は広い ok")] == [0, 2, 5]


def uses(content):
    return {(key, place.at(*path)) for place, record in entries(content) for path, key in text_keys(record)}


def test_the_lines_are_exactly_the_texts_that_records_use():
    rng, content = random.Random(1), open_project(SAMPLE).content
    for _ in range(25):
        assert {(line.key, line.place) for line in StoryTexts(content).lines()} == uses(content)
        content = random_edit(rng, content).apply(content)


TEXTS = ["", "Да.", "Swim", "Work", "{coins}", "{gold}", "{fresh}", "*Не* ", "{coins, plural, other {#}}"]


def random_pack_edit(rng, content):
    pack_id, text = rng.choice(sorted(content[PACKS])), rng.choice(TEXTS)
    key = rng.choice([*sorted(content[STRINGS]), "engine.yes", "gone"])
    glossary = (Term(source=rng.choice(["swim", "river"]), target="плув"),)
    return rng.choice(
        [
            *[lambda: edits.translate(content, pack_id, key, text)] * 4,
            *[lambda: edits.confirm(content, pack_id, sorted(content[STRINGS])[::2])] * 2,
            lambda: edits.clear_lines(content, pack_id, [key]),
            lambda: edits.dismiss(content, pack_id, key, "end_punctuation_differs"),
            lambda: edits.limit_length(content, [key], rng.choice([None, 2])),
            lambda: fields.set_field(content, STRINGS.place(key), text),
            lambda: fields.set_field(content, PACKS.place(pack_id, "glossary"), glossary),
            lambda: fields.set_field(
                content, ENVELOPE.place("", "catalog", "locale"), rng.choice(["bg", "en"])
            ),
            *[lambda: random_edit(rng, content)] * 3,
        ]
    )()


def listing(table):
    """A cleared obsolete line keeps its row until the table is next made."""
    rows = zip(
        table.lines, table.sources, table.words, *(table.statuses[each] for each in table.stacks), strict=True
    )
    return {line: rest for line, *rest in rows if any(rest)}


@pytest.mark.parametrize("seed", seed_cases(range(12)))
def test_what_follows_edits_equals_what_is_made_afresh(seed):
    packs = {"bg": {}, "mk": {"dependsOn": on("bg")}, "en": {"records": fare(1)}}
    rng, content, checker = random.Random(seed), packed(ferry(), packs), PackChecker()
    finder = Finder(table := StringTable(content))
    for _ in range(60):
        content = (patch := random_pack_edit(rng, content)).apply(content)
        if (rows := table.follow(content, patch)) is None:
            finder = Finder(table := StringTable(content))
        finder.rows_changed(rows or [])
        fresh, known = StringTable(content), check_content(content)
        assert listing(table) == listing(fresh)
        assert [table.lines[row] for row in finder.rows(Filter(text="W"), "mk", packs, {})] == [
            fresh.lines[row] for row in Finder(fresh).rows(Filter(text="W"), "mk", packs, {})
        ]
        assert checker.report(content, known) == PackChecker().report(content, known)


def test_the_checker_notices_what_changes_outside_a_line():
    def errors(content):
        return [
            each.code for each in checker.of_lines(content, "bg")[0] if each.code != "translation_missing"
        ]

    checker, content = (
        PackChecker(),
        packed(ferry(), {"bg": {"strings": {"start.work": "{gold}", "start": WIDE}}}),
    )
    assert errors(content) == ["same_as_source", "undeclared_variable"]
    content = edited(content, declarations.add_variable, "gold", 1)
    assert errors(content) == ["same_as_source", "non_visible_variable_in_text"]
    content = edited(content, fields.set_field, ENVELOPE.place("", "catalog", "locale"), "bg")
    assert errors(content) == ["non_visible_variable_in_text"]
