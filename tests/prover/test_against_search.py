"""The prover beside a plain exhaustive search over the real engine."""

import os
import random
from collections import Counter

import pytest

from storyproof.editing.fields import set_field
from storyproof.expressions.evaluation import evaluate
from storyproof.kinds.story.proving.node_routes import find_route
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.proving.routes import playthrough_to, playthrough_to_stuck
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS, Content
from storyproof.play.replay import play
from storyproof.prover import short_routes
from storyproof.prover import solver as solving
from storyproof.prover.fixpoint import Clock
from storyproof.prover.random_play import RandomPlay
from storyproof.prover.stations import ENTRIES, block_of
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.validator import campaign_from_checked, check_content
from tests.support import exhaustive
from tests.support.edits import random_edit
from tests.support.generated import random_story
from tests.support.slow import slow_case
from tests.support.stories import content_of

# STORYPROOF_SEEDS=3000 makes a long soak of it.
SEEDS = range(int(os.environ.get("STORYPROOF_SEEDS", 120)))


def searched(seeds, **options):
    for seed in seeds:
        content = content_of(random_story(seed, size=6 + seed % 6, **options))
        try:
            yield seed, content, exhaustive.search(content, most_states=4000)
        except exhaustive.GaveUp:
            continue


def as_searched(model, question):
    """What the search calls the question. None for one about a station that is no place of a game."""
    kind, subject, part = question
    if kind in ("achievement", "trip"):
        return question
    station = model.stations[subject]
    if kind == "probe" or (block_of(subject) != subject and station.role in ("wait", "through")):
        return None
    return (
        None
        if subject == ENTRIES
        else (kind, block_of(subject), station.arcs[part].way if kind == "way" else part)
    )


def compare(content, prover, found, seed):
    """Gives how many questions got each verdict."""
    solver, tally = prover.solver, Counter()
    model = solver.model
    for question in solver.questions:
        verdict = "yes" if question in solver.yes else "never" if question in solver.never else "undecided"
        tally[verdict] += 1
        tally[question.kind, verdict] += 1
        if (event := as_searched(model, question)) is None:
            continue
        if verdict == "never":
            assert event not in found.seen, (seed, question)
        elif verdict == "yes" and question.kind == "stuck":
            # This raises unless the engine refuses every choice under those draws.
            draws = solver.fatal_draws[question.subject]
            playthrough_to_stuck(content, model, solver.yes[question], draws, seeds=3)
        elif verdict == "yes":
            assert event in found.seen or not found.is_whole, (seed, question)
            check_witness(content, event, playthrough_to(content, model, solver.yes[question], seeds=20))
    assert {each[1] for each in found.seen if each[0] == "enter"} <= model.points.keys()
    assert (("trip", "", 0) in found.seen) <= (("trip", "", 0) in solver.questions)
    return tally


def check_witness(content, event, route):
    kind, subject, part = event
    if kind == "trip":
        return
    campaign = campaign_from_checked(content)
    games = [each.state.inner for each in play(campaign, route)]
    states = [*(move.before for game in games for move in game.moves), games[-1]]
    here = [state for state in states if state.block == subject]
    if kind == "achievement":
        assert subject in games[-1].unlocked
    elif kind == "line":
        test = campaign.rules.program.blocks[subject].lines[part].test
        assert any(evaluate(test, state.read) for state in here)
    elif kind == "dead_end":
        assert campaign.rules.position(games[-1])["offered"] == []
    else:
        assert here


@pytest.mark.parametrize("method", ["as shipped", slow_case("backward only"), slow_case("forward")])
def test_bounded_stories_get_the_same_answers(method, monkeypatch):
    if method != "as shipped":
        monkeypatch.setattr(RandomPlay, "walk", lambda *_: 100)
    if method == "forward":
        first_round = solving.Solver._round
        monkeypatch.setattr(
            solving.Solver,
            "_round",
            lambda self, *more: (self._go_forward(Clock(30)), first_round(self, *more)),
        )
    tally = Counter()
    for seed, content, found in searched(SEEDS):
        (prover := Prover()).prove(content, 30)
        tally += compare(content, prover, found, seed)
    assert tally["undecided"] == 0
    kinds = "enter", "way", "line", "dead_end", "soft_lock", "achievement", "trip"
    assert [
        (kind, verdict) for kind in kinds for verdict in ("yes", "never") if not tally[kind, verdict]
    ] == []


@pytest.mark.parametrize("plays", [True, False])
@pytest.mark.slow
def test_unbounded_stories_are_never_answered_wrongly_and_seldom_left_open(plays, monkeypatch):
    if not plays:
        monkeypatch.setattr(RandomPlay, "walk", lambda *_: 100)
    tally, endless = Counter(), 0
    for seed, content, found in searched(SEEDS, unbounded=True):
        (prover := Prover()).prove(content, 30)
        tally += compare(content, prover, found, seed)
        endless += not found.is_whole
        if not found.is_whole:
            # Where the search cannot finish, a lock is still refuted by any ending found from its very state.
            for question, step in prover.solver.yes.items():
                assert question.kind != "soft_lock" or not exhaustive.finds_an_ending(
                    content, playthrough_to(content, prover.solver.model, step)
                )
    assert endless >= 5
    assert tally["undecided"] < tally["yes"] / 200


@pytest.mark.slow
def test_routes_have_the_fewest_actions():
    compared = 0
    for seed, content, found in searched(SEEDS[:60]):
        for node_id in content[NODES]:
            answer = find_route(content, node_id, None, Clock(30), 30)
            expected = (found.shortest[node_id], True) if node_id in found.shortest else (None, False)
            assert (answer.route and len(answer.route.actions), answer.is_shortest) == expected, (
                seed,
                node_id,
            )
            assert answer.route or answer.is_proved
            compared += 1
    assert compared > 400


@pytest.mark.parametrize("seeds", [4, slow_case(40)])
def test_after_edits_it_answers_as_a_fresh_one_does(seeds):
    compared = 0
    for seed in SEEDS[:seeds]:
        rng, content, warm = (
            random.Random(seed),
            content_of(random_story(seed, size=12, unbounded=seed % 4 == 0)),
            Prover(),
        )
        donor = content_of(random_story(seed + 1, size=12, unbounded=seed % 4 == 0))
        content = Content({**content.tables, STRINGS.name: {**donor[STRINGS], **content[STRINGS]}})
        warm.prove(content, 30)
        for _ in range(12):
            key = rng.choice(sorted(donor[NODES]))
            swap = set_field(content, NODES.place(key), donor[NODES][key])
            edited = (swap if rng.random() < 0.7 else random_edit(rng, content)).apply(content)
            if check_content(edited, tier=1):
                continue
            content = edited
            again, fresh = warm.prove(content, 30), Prover().prove(content, 30)
            if not again.proof["undecided"] and not fresh.proof["undecided"]:
                assert (again.proof, again.dead_ways) == (fresh.proof, fresh.dead_ways), seed
                compared += 1
    assert compared > 250 * seeds // 40


@pytest.mark.parametrize("most_states", [1, 1500])
@pytest.mark.slow
def test_a_shortened_route_still_ends_in_its_trap(most_states, monkeypatch):
    monkeypatch.setattr(short_routes, "_MOST_STATES", most_states)
    codes = Counter()
    for seed in SEEDS:
        content = content_of(random_story(seed, size=6 + seed % 6, unbounded=seed % 3 == 0))
        campaign = campaign_from_checked(content)
        for finding in Prover().prove(content, 30).findings:
            if finding.code in ("dead_end", "soft_lock"):
                route = read_playthrough(finding.route, "The route")
                position = campaign.rules.position(list(play(campaign, route))[-1].state.inner)
                assert (position["node"], not position["offered"]) == (
                    finding.node,
                    finding.code == "dead_end",
                )
                assert not exhaustive.finds_an_ending(content, route), seed
                codes[finding.code] += 1
    assert min(codes["dead_end"], codes["soft_lock"]) > 10
