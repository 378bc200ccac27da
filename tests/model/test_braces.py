"""Braces that look like a placeholder are a finding, and a translation that has them is not shown."""

import pytest

from storyproof import new_game, player_view
from storyproof.editing.fields import set_field
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.edits.declarations import add_variable
from storyproof.model.content import STRINGS
from storyproof.packs.findings import PackChecker, check_with_packs
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.project.folder import open_project
from storyproof.validation.validator import check_content, compile_content
from tests.packs.test_every_kind import GAMES, translated
from tests.support.commands import run
from tests.support.packs import COINS, VARIABLES, edited, ferry, on, pack_codes, packed, project_with, text_in
from tests.support.stories import END, ROOT, content_of, story

CODE = "unreadable_placeholder"
POLISH = "Masz tylko {monety, mnoga, jeden {# monetę} inne {# monet}}."
LOOKALIKES = [
    POLISH,
    "{coins, mnoga, one {# coin} other {# coins}}",
    "{coins plural, one {# coin} other {# coins}}",
    "{coins, plural one {# coin} other {# coins}}",
    "{gold coins, plural, one {# coin} other {# coins}}",
    "{coins; plural; one {# coin} other {# coins}}",
    "{coins，plural，other {#枚}}",
    "{coins، plural، other {# عملة}}",
    "{монеты, множ, один {# монета} другое {# монет}",
    "{coins, plural, one {# coin} other {# coins}}}",
    "{coins, number}",
    "{coins, plural}",
    "You have { coins }.",
    "You have {coins left.",
    "You have coins} left.",
    "You have {coins) left.",
    "You have {{coins}}.",
    "You have ｛coins｝.",
    "You have {$gold}.",
    "Hello, {player.name}.",
    "It is {lamp: lit|dark}.",
    "{lamp, select, true {You have { coins }.} other {Dark.}}",
]
PROSE = [
    "{She sighs, turns, and leaves.}",
    "{ aside }",
    "{1, 2, 3} and {1, 2, {3}}",
    "{red, green, blue}",
    "{singular, plural}",
    "{Please select one}",
    "{ } {} {1} {a b} } # {",
    ":-{ and :-}",
    "{coins clink in the dark}",
    "{Well, then, here are your {coins} coins.}",
    '{"coins": {"gold": 3}}',
    "function go(a, b) { if (a) { return b; } }",
    "{\u2060coins} {\u2060n, plural, one {\u2060x}}",
]


def found(content):
    return [each for each in check_content(content) if each.code == CODE]


def told(text):
    return content_of(story(variables=VARIABLES, strings={"start": text}))


@pytest.mark.parametrize("text", LOOKALIKES)
def test_in_the_source_they_are_a_warning_and_the_story_still_plays(text):
    content = told(text)
    (finding,) = found(content)
    assert (finding.severity, finding.node) == ("warning", "start")
    assert compile_content(content).campaign


@pytest.mark.parametrize("text", PROSE)
def test_honest_braces_stay_prose_in_the_source_and_in_a_translation(text):
    content, shown = told(text), text.replace("{coins}", "1")
    assert found(content) == []
    assert player_view(new_game(compile_content(content).campaign, "1")).scene.text == shown
    content = packed(story(variables=VARIABLES), {"pl": {"strings": {"start": text}}})
    assert CODE not in pack_codes(content, "pl") and text_in(content, ["pl"]) == shown


@pytest.mark.parametrize(
    "text",
    [
        *LOOKALIKES,
        "{płeć, wybór, ona {poszła} inne {poszedł}}",
        "Masz {liczba monet}.",
        "Masz {0} monet.",
        "Masz {coins, plural, one {# monetę} other {# monet}.",
        "Masz {coins, plurał, one {# monetę} other {# monet}}.",
    ],
)
def test_a_translation_that_has_them_falls_back_and_its_pack_still_plays(text):
    strings = {"start": {"text": text, "dismissed": [CODE]}, "end": "Koniec"}
    content = packed(story(variables=VARIABLES, strings={"start": COINS}), {"pl": {"strings": strings}})
    assert (text_in(content, ["pl"]), text_in(content, ["pl"], "go")) == ("You have 1 coin.", "Koniec")
    assert pack_codes(content, "pl") == [CODE] and check_with_packs(content, ["pl"], 2)[0]
    report = PackChecker().report(content, [])
    assert (report.failing["pl"], report.obstacles) == ({"start": ("broken",)}, {})
    table = StringTable(content)
    place = table.lines[table.row_of["start"]].place
    assert [each.code for each in table.texts_in["pl"].errors(text, place)] == [CODE]


def test_it_falls_back_to_the_pack_below_with_that_packs_plural_rules():
    lower = "{coins, plural, one {# moneta} few {# monety} other {# monet}}"
    packs = {"pl": {"strings": {"quay": lower}}, "de": {"dependsOn": on("pl"), "strings": {"quay": POLISH}}}
    assert text_in(packed(ferry(), packs), ["de"], "work") == "3 monety"


def test_a_line_that_only_a_pack_has_falls_back_too():
    records = {"nodes": {"start": END | {"id": "start", "textKey": "own"}}}
    packs = {
        "en": {"records": records, "strings": {"own": COINS}},
        "pl": {"dependsOn": on("en"), "strings": {"own": POLISH}},
    }
    content = packed(ferry(), packs)
    assert text_in(content, ["pl"]) == "You have 1 coin." and CODE in pack_codes(content, "pl")


def test_a_translation_may_follow_a_source_that_has_them():
    raw = story(variables=VARIABLES, strings={"start": "Type { coins }."})
    assert (
        text_in(packed(raw, {"pl": {"strings": {"start": "Wpisz { coins }."}}}), ["pl"]) == "Wpisz { coins }."
    )


def test_a_name_takes_no_placeholders():
    (finding,) = found(
        content_of(story(variables={"coins": VARIABLES["coins"]}, strings={"label": "{coins} coins"}))
    )
    assert "takes no placeholders" in finding.message


def test_declaring_a_variable_has_braces_judged_again():
    content, memory = told("You have { gold }."), CheckCache()
    assert CODE not in [each.code for each in check_story(content, 2, memory)]
    assert CODE in [each.code for each in check_story(edited(content, add_variable, "gold", 0), 2, memory)]


def first_key(game, has_placeholders):
    lines = StringTable(game).lines
    return next(each.key for each in lines if each.place and each.has_placeholders == has_placeholders)


@pytest.mark.parametrize(
    ("name", "key", "text"),
    [
        ("rent-is-due", True, POLISH),
        ("rent-is-due", True, "Masz { money }."),
        ("rent-is-due", False, POLISH),
        ("rent-is-due", "engine.hours", "{liczba} godz."),
        ("rent-is-due", "engine.hours", "{ number } godz."),
        ("beach-resort", False, "{n, plural, one {#} other {#}}"),
        ("beach-resort", "engine.built", "Zbudowano: {nazwa}."),
        ("beach-resort", "engine.built", "Zbudowano: {name."),
        ("silent-bell", "engine.told.took", POLISH),
        ("silent-bell", "engine.told.took", "Bierzesz { thing }."),
    ],
)
def test_worlds_and_simulations_are_held_to_the_same(name, key, text):
    game = GAMES[name]
    key = key if isinstance(key, str) else first_key(game, key)
    assert [each.severity for each in found(edited(game, set_field, STRINGS.place(key), text))] == ["warning"]
    content = translated(game, key, text)
    assert apply_packs(content, ["pl"])[STRINGS].get(key) == game[STRINGS].get(key)
    assert CODE in pack_codes(content, "pl") and check_with_packs(content, ["pl"], 2)[0]


@pytest.mark.parametrize("folder", sorted((ROOT / "campaigns").iterdir()), ids=lambda folder: folder.name)
def test_no_sample_has_them(folder):
    content = open_project(folder).content
    assert CODE not in [
        each.code for each in (*check_content(content), *PackChecker().report(content, []).findings)
    ]


def test_an_import_lists_the_row_and_no_export_has_it(tmp_path):
    folder = project_with(tmp_path / "ferry", ferry(), {"pl": {"strings": {"end": "Koniec"}}})
    (sheet := tmp_path / "pl.csv").write_text(f'key,target\nquay,"{POLISH}"\n', "utf-8")
    listed = run("pack", "import", folder, "pl", sheet)
    assert "cannot be read as a placeholder" in " ".join(listed.stdout.split())
    folder = project_with(tmp_path / "old", ferry(), {"pl": {"strings": {"end": "Koniec", "quay": POLISH}}})
    for name, options in (("page.html", ()), ("game.json", ("--pack", "pl"))):
        assert run("export", folder, tmp_path / name, *options).returncode == 0
        written = (tmp_path / name).read_text("utf-8")
        assert "Koniec" in written and "mnoga" not in written
