"""The manual's page on the story language says what the engine does."""

import re

import pytest

from storyproof import advance, new_game, player_view
from storyproof.base import limits
from storyproof.base.rng import DRAW_LIMIT
from storyproof.kinds.story.schema import MAX_SETTLE_GUARD, NEW_SETTLE_GUARD
from storyproof.narrative.program import SETTLE_GUARD
from storyproof.validation.validator import campaign_from_checked
from tests.support.scenes import change, line, menu, tale, way
from tests.support.stories import ROOT, content_of, number

PAGE = (ROOT / "docs/writing/language.md").read_text("utf-8")


def rows_of(heading):
    """The cells of the first table under the heading, without its head."""
    table = re.search(r"(?:^\|.*\n)+", PAGE.split(f"\n## {heading}\n")[1], re.MULTILINE)[0]
    rows = (re.split(r"(?<!\\)\|", row)[1:-1] for row in table.splitlines()[2:])
    return [[cell.strip(" `").replace("\\|", "|") for cell in row] for row in rows]


def showings(steps, variables=None, times=1):
    raw = tale({"hub": menu(way("again", "hub"), steps=steps)}, variables)
    game, shown = new_game(campaign_from_checked(content_of(raw)), "1"), []
    for _ in range(times):
        shown.append(player_view(game).scene.text)
        game = advance(game, "again").state
    return shown


@pytest.mark.parametrize("row", rows_of("Arithmetic"), ids=lambda row: row[0])
def test_a_sum_gives_what_the_page_says(row):
    typed, result, _ = row
    assert showings([change(f"x = {typed}"), line("{x}")], {"x": number(99, printable=True)}) == [result]


@pytest.mark.parametrize("row", rows_of("Percentages"), ids=" ".join)
def test_a_percentage_leaves_what_the_page_says(row):
    start, typed, result = row
    trust = number(int(start), min=0, max=100, printable=True)
    assert showings([change(typed), line("{trust}")], {"trust": trust}) == [result]


@pytest.mark.parametrize("row", rows_of("Variations")[:3], ids=lambda row: row[0])
def test_a_variation_shows_what_the_page_says(row):
    typed, shown = row
    assert ", ".join(filter(None, showings([line(typed)], times=5))) == shown.removesuffix(
        ", and then nothing"
    )


def test_the_limits_are_the_engines():
    assert [int(most.replace(",", "")) for _, most in rows_of("Limits")] == [
        limits.MAX_INT,
        limits.MAX_EXPRESSION_SIZE,
        limits.MAX_DEPTH,
        limits.MAX_STEP_DEPTH,
        limits.MAX_CALL_DEPTH,
        limits.MAX_DICE,
        limits.MAX_SIDES,
        DRAW_LIMIT,
        limits.MAX_ANSWER_LENGTH,
        MAX_SETTLE_GUARD,
        limits.MAX_NODES,
    ]
    assert f"a guard of {NEW_SETTLE_GUARD}. A story that names no number has {SETTLE_GUARD}." in PAGE
