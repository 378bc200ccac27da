"""The prover on programs that assign and compare variables, against a plain search on the interpreter."""

from collections import defaultdict

import pytest

from storyproof.expressions.evaluation import evaluate
from storyproof.narrative.interpreter import open_choices
from storyproof.narrative.program import Declaration, End
from storyproof.prover.fixpoint import Clock
from storyproof.prover.forward import Forward
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Question
from storyproof.prover.random_play import RandomPlay
from storyproof.prover.solver import Solver
from storyproof.runtime.game import advance_with, start_with
from tests.support.exhaustive import every_way
from tests.support.programs import SWAP, A, B, binary, campaign_of, choose, option, program, random_program


def seen_by_search(program, most_states=400):
    """The questions whose answer is yes, and whether every state was tried."""
    seen, sources, games = set(), defaultdict(set), {}

    def arrive(game, source):
        state = game.inner
        for moment in (*(move.before for move in state.moves), state):
            seen.add(("enter", moment.node, 0))
            lines = enumerate(program.blocks[moment.node].lines)
            seen.update(
                ("line", moment.node, index) for index, line in lines if evaluate(line.test, moment.read)
            )
        seen.update(("way", move.before.node, move.way) for move in state.moves)
        seen.update(("achievement", name, 0) for name in state.unlocked)
        key = state.node, state.variables, frozenset(state.unlocked)
        sources[key].add(source)
        if key not in games:
            games[key] = game
            queue.append(key)

    queue, campaign = [], campaign_of(program)
    for game in every_way(lambda dice: start_with(campaign, "", dice)):
        arrive(game, None)
    for key in queue:
        if len(games) > most_states:
            return seen, False
        game = games[key]
        if not (choices := open_choices(program, game.inner)) and not game.ended:
            seen.add(("dead_end", key[0], 0))
        for choice in choices:
            for step in every_way(lambda dice, game=game, choice=choice: advance_with(game, choice, dice)):
                arrive(step.state, key)
    safe = [key for key, game in games.items() if game.ended]
    for key in safe:
        safe += sources[key].difference(safe)
    return seen | {("soft_lock", key[0], 0) for key in games.keys() - set(safe)}, True


@pytest.fixture
def no_random_play(monkeypatch):
    """Random play would find most answers before the search is asked."""
    monkeypatch.setattr(RandomPlay, "explore", lambda *_, **__: None)


@pytest.mark.slow
def test_bounded_programs_are_settled_exactly(no_random_play):
    for seed in range(120):
        solver = Solver(Lowering().model(program := random_program(seed)))
        solver.solve(Clock(60))
        seen, is_whole = seen_by_search(program, 10_000)
        assert is_whole and not solver.open_questions(), seed
        assert set(solver.yes) == seen.intersection(solver.questions), seed


def test_the_forward_search_agrees():
    for seed in range(40):
        solver = Solver(model := Lowering().model(program := random_program(seed)))
        search, seen = solver.search, seen_by_search(program, 10_000)[0]
        forward = Forward(model, search.space, search.schedule, model.layout.everything, Clock(60))
        for question in (*solver.asked, *model.latched):
            assert bool(forward.ask(solver.goal_of(question), Clock(60))) == (question in seen), seed


@pytest.mark.slow
def test_no_verdict_on_an_unbounded_program_is_wrong(no_random_play):
    nevers = 0
    for seed in range(12):
        solver = Solver(Lowering().model(program := random_program(seed, is_bounded=False)))
        solver.solve(Clock(0.5))
        seen, is_whole = seen_by_search(program)
        assert solver.never.isdisjoint(seen), seed
        assert not is_whole or seen.issuperset(solver.yes), seed
        nevers += len(solver.never)
    assert nevers


def test_swapping_unbounded_numbers_is_settled():
    hub = choose(
        option("swap", "hub", *SWAP),
        option("swapped", "end", requirements=binary(A, "greater_than", B)),
        option("same", "end", requirements=binary(A, "equals", B)),
    )
    variables = {"a": Declaration(1), "b": Declaration(5)}
    solver = Solver(Lowering().model(program({"hub": hub, "end": End("end", "win")}, variables)))
    solver.solve(Clock(60))
    assert not solver.open_questions()
    assert Question("way", "hub", 1) in solver.yes and Question("way", "hub", 2) in solver.never
