"""What holds of every simulation, tried on random ones."""

import json
import random
import re
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from storyproof import advance, new_game, player_view, state_hash
from storyproof.base.errors import ContentError
from storyproof.kinds.simulation.plan import Planner, is_advertised
from storyproof.kinds.simulation.playtest.bot_games import BotTable, sightable
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.simulation.vocabulary import ACCOUNTS
from storyproof.model.envelope import Migration
from storyproof.play.replay import play
from storyproof.runtime.game import with_value
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import check_content, playable_campaign
from tests.support.damage import JUNK, holders
from tests.support.simulations import SAMPLE, Life, life, random_life, wander
from tests.support.stories import content_of

SEEDS = range(20)


def campaign_of(raw):
    return playable_campaign(content_of(raw), "A life")


@cache
def walk(seed):
    return list(wander(new_game(campaign_of(random_life(seed)), str(seed)), seed, 90))


def actions_of(game):
    return tuple(reversed(list(game.log)))


@pytest.mark.slow
def test_a_replay_passes_through_the_same_states():
    for seed in SEEDS:
        games = walk(seed)
        again = play(campaign_of(random_life(seed)), Playthrough(str(seed), actions_of(games[-1])))
        assert [state_hash(step.state) for step in again] == list(map(state_hash, games))


@pytest.mark.slow
def test_every_cent_and_every_seen_change_has_its_reason():
    reasons = set()
    for seed in SEEDS:
        book = walk(seed)[0].campaign.rules.book
        kept = [
            *ACCOUNTS,
            *(field for field, each in book.readings.items() if each.table and not each.is_hidden),
        ]
        kept = [field for field in kept if not field.startswith(("seen.", "done.", "course."))]
        for before, after in pairwise(game.inner for game in walk(seed)):
            reported = Counter()
            for cause, changes in after.report[after.told :]:
                reported.update(changes)
                reasons.add(cause.reason)
                if cause.reason in ("withdrew", "borrowed", "repaid", "saved", "arrears_paid"):
                    money, savings, debt, arrears = (changes.get(name, 0) for name in ACCOUNTS)
                    assert money + savings == debt + arrears
            assert [after.values[each] - before.values[each] for each in kept] == [
                reported[each] for each in kept
            ]
            assert all(type(after.values[name]) is int and after.values[name] >= 0 for name in ACCOUNTS)
    assert len(reasons) >= 28


def test_no_view_names_a_hidden_value():
    for seed in SEEDS:
        assert not re.search("secret|shame|resentment", repr(list(map(player_view, walk(seed)[::3]))), re.I)


def test_no_view_changes_with_a_hidden_value_that_no_condition_asks_about():
    for seed in range(8):
        games = list(wander(new_game(campaign_of(random_life(seed, secrets_matter=False)), "1"), seed, 60))
        twin = games[0]
        for name, value in (("secret", 100), ("shame", True), ("resentment.friend", 97)):
            twin = with_value(twin, name, value)
        for action, game in zip(actions_of(games[-1]), games[1:], strict=True):
            twin = advance(twin, action).state
            assert player_view(twin) == player_view(game)


def test_a_move_is_refused_exactly_when_the_view_says_so():
    for game in (game for seed in SEEDS for game in walk(seed)[::9]):
        for offer in player_view(game).choices:
            assert offer.enabled == (advance(game, offer.id).rejection is None), offer


def test_adding_an_event_or_a_job_does_not_reshuffle_the_job_market_or_the_prices():
    def market(raw):
        player, weeks = Life(raw), []
        book = player.game.campaign.rules.book
        while player["week"] < 40:
            adverts = [key for key in ("chef", "clerk", "calls") if is_advertised(book, player.state, key)]
            weeks.append((adverts, Planner(book, player.state).cost("do", "cook")))
            player.do("end_week")
            while player.state.events:
                player.do(next(each.id for each in player.view.choices if each.enabled))
        return weeks

    raw = json.loads((SAMPLE / "campaign.json").read_text("utf-8"))
    content = raw["campaign"]["content"]
    content["failures"] = {}
    before = market(raw)
    content["events"]["aardvark"] = {"nameKey": "campaign.title", "textKey": "campaign.title", "weight": 500}
    content["jobs"]["aardvark"] = {"nameKey": "campaign.title"}
    assert market(raw) == before
    assert len(set(map(str, before))) > 20


def test_a_snapshot_comes_back_as_the_same_state():
    for game in (game for seed in SEEDS for game in walk(seed)[::7]):
        rules = game.campaign.rules
        again = rules.restore(json.loads(json.dumps(rules.snapshot(game.inner), sort_keys=True)))
        assert (again, rules.view(again, game.seed)) == (game.inner, player_view(game))


def test_a_damaged_snapshot_is_refused_or_plays():
    refused = 0
    for seed in range(400):
        rng = random.Random(seed)
        game = rng.choice(walk(seed % 20))
        rules = game.campaign.rules
        raw = json.loads(json.dumps(rules.snapshot(game.inner)))
        holder = rng.choice(list(holders(raw)))
        holder[rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))] = rng.choice(
            JUNK
        )
        try:
            rules.view(rules.restore(raw), "1")
        except ContentError as error:
            refused += 1
            assert not re.search("secret|shame|resentment", str(error))
    assert refused > 300


def test_a_save_moves_to_other_records_or_says_why_not():
    moved = 0
    for seed in SEEDS:
        game, rules = walk(seed)[40 % len(walk(seed))], campaign_of(random_life(seed + 1)).rules
        snapshot = game.campaign.rules.snapshot(game.inner)
        if not game.inner.events:
            state = rules.migrate(snapshot, Migration(from_version="0"), None)
            assert (state.week, state.values["money"]) == (game.inner.week, game.inner.values["money"])
            moved += bool(rules.view(state, "1"))
    assert moved > 10
    with pytest.raises(ContentError, match="job or home"):
        campaign_of(life(home="hut", homes={"room": None, "hut": {}})).rules.migrate(
            snapshot, Migration(from_version="0"), None
        )


@pytest.mark.parametrize("style", STYLES)
def test_a_bot_plays_only_as_a_player_could(style):
    for seed in range(8):
        table = BotTable(content_of(random_life(seed)))
        steps = list(play(campaign_of(random_life(seed)), table.playthrough(style, "s")))
        assert not any(step.rejection for step in steps)
        assert steps[-1].state.inner == list(table.weeks(style, "s"))[-1]


@pytest.mark.slow
def test_no_bot_comes_to_what_tier_2_calls_impossible():
    claims = 0
    for seed in range(40):
        content = content_of(random_life(seed))
        codes = ("requirement_unmeetable", "never_offered")
        places = [each.place for each in check_content(content) if each.code in codes]
        places = {place.parent if place.path else place for place in places}
        if ruled_out := {sighting for sighting, place in sightable(content) if place in places}:
            assert not ruled_out & play_bots(content, 8, cores=1).total.seen.keys(), seed
            claims += len(ruled_out)
    assert claims > 5
