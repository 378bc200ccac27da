"""Stories that use every feature of the language, proved and searched."""

import os
import random
import re
from collections import Counter

import pytest

from storyproof import advance, player_view
from storyproof.editing.fields import set_field
from storyproof.expressions import evaluation
from storyproof.kinds.story.proving.prove import Prover
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS, Content
from storyproof.model.text_keys import text_keys
from storyproof.play.replay import play
from storyproof.prover.random_play import RandomPlay
from storyproof.runtime.playthrough import read_playthrough
from storyproof.text.placeholders import template
from storyproof.validation.validator import campaign_from_checked, check_content
from tests.prover.test_against_search import compare
from tests.support import exhaustive
from tests.support.generated_scenes import story_with_calls
from tests.support.slow import slow_case
from tests.support.stories import content_of

# STORYPROOF_SEEDS=3000 makes a long soak of it.
MANY = int(os.environ.get("STORYPROOF_SEEDS", 120))


def searched(seeds, **options):
    for seed in range(seeds):
        content = content_of(story_with_calls(seed))
        try:
            yield seed, content, exhaustive.search(content, most_states=600, **options)
        except exhaustive.GaveUp:
            continue


@pytest.mark.parametrize(("seeds", "plays"), [(10, True), slow_case(MANY, True), slow_case(MANY, False)])
def test_each_question_gets_the_same_answer(seeds, plays, monkeypatch):
    if not plays:
        monkeypatch.setattr(RandomPlay, "walk", lambda *_: 100)
    tally = Counter()
    for seed, content, found in searched(seeds):
        (prover := Prover()).prove(content, 60)
        tally += compare(content, prover, found, seed)
    assert tally["undecided"] == 0
    assert min(tally["yes"], tally["never"]) > 5 * seeds


@pytest.mark.parametrize("seeds", [6, slow_case(MANY)])
def test_the_lines_and_options_called_unreadable_are_those_that_nobody_reads(seeds):
    dead = 0
    for seed, content, found in searched(seeds, follows_variations=True):
        proof = Prover().prove(content, 60).proof
        lines = {
            line.text_key: line
            for block in campaign_from_checked(content).rules.program.blocks.values()
            for line in block.lines
            if line.text_key
        }
        for key in (
            key for key, line in lines.items() if line.counter and "{once" not in content[STRINGS][key]
        ):
            is_dead = key in proof.get("unreadableLines", ())
            assert not (is_dead and found.words[key]), (seed, key)
            dead += is_dead
        for key in (key for key in lines if found.words[key]):
            text, read = content[STRINGS][key], " ".join(found.words[key])
            # The first option of these two styles is always read, and the prover is exact about the others.
            for options in template(text).alternatives if re.match("{(order|once|if lamp):", text) else ():
                for index, option in enumerate(options.options):
                    is_dead = f"{key}/{options.number}/{index}" in proof.get("unreadableOptions", ())
                    assert is_dead == (option.parts[0] not in read), (seed, key, index)
                    dead += is_dead
    assert dead > seeds // 2


@pytest.mark.slow
def test_a_division_by_zero_is_found_if_it_can_happen_and_its_route_makes_it_happen(monkeypatch):
    divide, divisors, tally = evaluation.OPERATIONS["divide"], set(), Counter()
    monkeypatch.setitem(evaluation.OPERATIONS, "divide", lambda a, b: divisors.add(b) or divide(a, b))
    for seed in range(MANY):
        content = content_of(story_with_calls(seed))
        campaign = campaign_from_checked(content)
        divisors.clear()
        try:
            found = exhaustive.search(content, most_states=600)
        except exhaustive.GaveUp:
            continue
        can_happen = 0 in divisors
        findings = [each for each in Prover().prove(content, 60).findings if each.code == "division_by_zero"]
        # The search also counts what a refused step works out, which no player sees.
        assert bool(findings) == can_happen or (can_happen and ("trip", "", 0) in found.seen), seed
        for finding in findings:
            divisors.clear()
            *_, last = play(campaign, read_playthrough(finding.route, "The route"))
            player_view(last.state)
            # For a choice's effects, the route ends where the choice is offered.
            for action in exhaustive.players_actions(campaign.rules.program, last.state):
                advance(last.state, action)
            assert 0 in divisors, seed
        tally[can_happen] += 1
    assert min(tally[True], tally[False]) > MANY // 20


@pytest.mark.parametrize("seeds", [2, slow_case(MANY // 5)])
def test_after_edits_it_still_agrees(seeds):
    compared = 0
    for seed in range(seeds):
        chance, content, warm = random.Random(seed), content_of(story_with_calls(seed)), Prover()
        warm.prove(content, 60)
        for turn in range(6):
            donor = content_of(story_with_calls(1000 + 10 * seed + turn))
            key = chance.choice(sorted(donor[NODES].keys() & content[NODES].keys()))
            texts = {name: donor[STRINGS][name] for _, name in text_keys(donor[NODES][key])}
            edited = Content({**content.tables, STRINGS.name: {**content[STRINGS], **texts}})
            edited = set_field(edited, NODES.place(key), donor[NODES][key]).apply(edited)
            if check_content(edited, tier=1):
                continue
            content = edited
            assert warm.prove(content, 60).proof == Prover().prove(content, 60).proof, seed
            try:
                compare(content, warm, exhaustive.search(content, most_states=300), seed)
            except exhaustive.GaveUp:
                continue
            compared += 1
    assert compared > seeds
