"""What a translator meets in worlds and simulations, and before a game begins."""

import pytest

from storyproof import Games, player_view
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE
from storyproof.model.patch import WorkingCopy
from storyproof.packs import edits
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.search import word_changes
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.play.line_search import find_line_in_play, needs_play
from storyproof.play.replay import play
from storyproof.project.folder import open_project
from storyproof.validation.validator import playable_campaign
from tests.support.stories import SAMPLE

GAMES = {
    name: open_project(SAMPLE.parent / name).content
    for name in ("rent-is-due", "silent-bell", "beach-resort")
}


def edited(content, edit, *arguments):
    work = WorkingCopy(content)
    work.apply(edit(content, *arguments))
    return Content(work.tables)


def translated(content, key, text):
    content = edited(edited(content, edits.add_pack, "pl", "pl"), edits.translate, "pl", key, text)
    return edited(content, edits.confirm, "pl", [key], None)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("rent-is-due", "event.wallet.keep.text"),
        ("silent-bell", "zones.burrow.description"),
        ("beach-resort", "engine.incident_ended"),
    ],
)
def test_a_game_is_found_that_ends_where_the_line_shows(name, key):
    content = apply_packs(translated(GAMES[name], key, "Tu jestem."), ["pl"])
    assert needs_play(content, key)
    steps = list(play(playable_campaign(content, "it"), find_line_in_play(content, key, lambda: True)))
    assert not any(step.rejection for step in steps)
    assert ["Tu jestem." in repr(player_view(steps[at].state)) for at in (0, -1)] == [False, True]


def test_the_search_stops_when_told_and_is_not_begun_for_what_no_move_shows():
    assert find_line_in_play(GAMES["rent-is-due"], "event.wallet.keep.text", lambda: False) is None
    assert not needs_play(GAMES["beach-resort"], "blueprint.spa.name")
    assert not any(
        needs_play(each, key) for each in GAMES.values() for key in ("campaign.title", "catalog.duration")
    )


def test_the_catalog_is_translated_and_turns_stale():
    content = translated(GAMES["beach-resort"], "catalog.duration", "Pół godziny")
    applied = apply_packs(content, ["pl"])
    catalog = applied.one(ENVELOPE).catalog
    assert (catalog.duration, catalog.content_notice) == ("Pół godziny", "Suitable for all ages.")
    assert applied[STRINGS] == content[STRINGS]
    work = WorkingCopy(content)
    work.set(ENVELOPE.place("", "catalog", "duration"), "A day")
    table = StringTable(Content(work.tables))
    assert table.status("pl", table.row_of["catalog.duration"]) == "stale"


def test_a_player_reads_the_content_notice_in_the_pack(tmp_path):
    games = Games(SAMPLE, store=tmp_path / "games.db")
    game = games.create("keep-warm", packs=["bg"])
    assert games.words(game.id)["content_notice"].startswith("Подходяща за всички")


@pytest.mark.parametrize(
    ("name", "key", "context"),
    [
        ("silent-bell", "topics.adder_dead.reply", "Comes after “The adder is dead.”"),
        ("silent-bell", "topics.adder_dead.reply", "Said by "),
        ("silent-bell", "blueprints.bell.use.effects.text", "Told on using Bell"),
        ("rent-is-due", "engine.currency", "How money is written"),
        ("beach-resort", "engine.overlap", "Why a move is refused"),
    ],
)
def test_a_line_says_where_players_meet_it(name, key, context):
    table = StringTable(GAMES[name])
    assert context in str(table.context(table.row_of[key]))


@pytest.mark.parametrize(
    ("key", "text", "found"),
    [
        ("engine.currency", "1 234,56 zł", []),
        ("engine.currency", "zł", ["invalid_shape"]),
        ("engine.hours", "{number, plural, one {# godzina} other {# godzin}}", ["unreadable_placeholder"]),
    ],
)
def test_money_and_forms_that_would_not_be_played_are_caught_on_the_line(key, text, found):
    table = StringTable(translated(GAMES["rent-is-due"], key, text))
    assert [each.code for each in LineChecks(table, "pl").problems(table.row_of[key])] == found


def test_a_word_added_at_the_end_strikes_out_nothing():
    assert word_changes("What is left", "What is left now") == [("same", "What is left"), ("new", " now")]
