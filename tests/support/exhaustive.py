"""Tier 3 the plain way: every state through the real engine. It shares nothing with the prover."""

import random
import re
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial

from storyproof import Action, ContentError, player_view
from storyproof.base.rng import Dice
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import TRUE, Ref, refs_in
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES
from storyproof.model.content import STRINGS
from storyproof.model.records import walk
from storyproof.narrative.interpreter import choices_at
from storyproof.narrative.program import (
    COUNTERS,
    ENDING,
    PICKED,
    VARIABLE,
    VISITED,
    Random,
    node_of,
    tests_in,
)
from storyproof.play.replay import play
from storyproof.runtime.game import advance_with, start_with
from storyproof.runtime.kind import HOST_ENTER, HOST_SET
from storyproof.validation.validator import campaign_from_checked
from tests.support.generated_scenes import TEXT_ANSWERS


class GaveUp(Exception):
    pass


class NeedsRoll(Exception):
    pass


class Scripted:
    seed = ""

    def __init__(self, rolls):
        self.rolls = iter(rolls)

    def pick(self, weights):
        if (roll := next(self.rolls, None)) is None:
            raise NeedsRoll(weights)
        return roll


def every_way(step):
    """What `step(dice)` gives for each way that the dice can fall."""
    scripts = [()]
    for rolls in scripts:
        if len(scripts) > 300:
            raise GaveUp
        try:
            yield step(Scripted(rolls))
        except NeedsRoll as need:
            scripts += [(*rolls, roll) for roll, weight in enumerate(need.args[0]) if weight]


@dataclass
class Found:
    # (kind, block, index) for all that was seen to happen, as the prover names its questions.
    seen: set = field(default_factory=set)
    shortest: dict = field(default_factory=dict)
    # All that was read, by the key of its line. It is filled only if variations are followed.
    words: defaultdict = field(default_factory=lambda: defaultdict(set))
    states: int = 0
    # False if some state was not gone on from, because a number had gone too far.
    is_whole: bool = True


def _caps(content, program, follows_variations):
    """For each reference that can make a difference, a value from which on a counter makes none."""
    caps = defaultdict(int)
    for record in (*content[NODES].values(), content.one(STORY)):
        for _, part in walk(record):
            if isinstance(part, Comparison):
                values = part.value if isinstance(part.value, tuple) else (part.value,)
                caps[part.ref] = max([caps[part.ref], *(each + 1 for each in values if type(each) is int)])
    for name, variable in program.variables.items():
        if variable.formula is not None:
            caps.pop(Ref(VARIABLE, name), None)
            caps |= {Ref(VARIABLE, stored): 0 for stored in program.stored}
    for key, block in program.blocks.items():
        for test in tests_in(block):
            caps |= {ref: 0 for ref in refs_in(test) if ref.scope == PICKED}
        for line in block.lines if follows_variations else ():
            if re.search("{(order|once|cycle):", content[STRINGS].get(line.text_key, "")):
                caps[line.counter or Ref(VISITED, node_of(key))] = 3
    caps.pop(ENDING, None)
    return caps


def players_actions(program, game):
    position = game.campaign.rules.position(game.inner)
    if "asks" not in position:
        return list(map(Action, position["offered"]))
    variable = program.variables[program.blocks[game.inner.block].exit.ref.name]
    answers = TEXT_ANSWERS if isinstance(variable.initial, str) else range(variable.low, variable.high + 1)
    return [Action(position["asks"], {"answer": answer}) for answer in answers]


def _hosts_actions(program):
    """The host game sets only numbers in these stories."""
    for name, variable in program.stored.items():
        for value in range(variable.low, variable.high + 1) if variable.is_set_by_game else ():
            yield Action(HOST_SET, {"name": name, "value": value})
    yield from (Action(HOST_ENTER, {"node": node}) for node in program.entries)


def search(content, most_states=30_000, seconds=float("inf"), farthest=40, follows_variations=False):
    campaign, found = campaign_from_checked(content), Found()
    program = campaign.rules.program
    caps = _caps(content, program, follows_variations)
    loose = [
        name
        for name, each in content[VARIABLES].items()
        if each.type == "int" and None in (each.min, each.max) and name in program.stored
    ]
    queue, sources, standing, safe = deque(), defaultdict(list), {}, []

    def note(state, actions):
        found.seen.add(("enter", state.block, 0))
        found.shortest.setdefault(state.block, actions)
        for index, line in enumerate(program.blocks[state.block].lines):
            if line.test is not TRUE and evaluate(line.test, state.read):
                found.seen.add(("line", state.block, index))

    def arrive(game, actions, source):
        state = game.inner
        for move in state.moves:
            note(move.before, actions)
            found.seen.add(("way", move.before.block, move.way))
            # A pool's entry that is due counts as a choice that is offered does, even if its step is refused.
            if isinstance(move.exit, Random) and move.exit.tests:
                due = (way for way, weight in enumerate(move.exit.weights) if weight)
                found.seen.update(("way", move.before.block, way) for way in due)
        note(state, actions)
        found.seen.update(("achievement", name, 0) for name in state.unlocked)
        if follows_variations:
            view = player_view(game)
            for paragraph in (each for scene in (*view.passed, view.scene) for each in scene.paragraphs):
                found.words[paragraph.id].add(paragraph.text)
        values = (
            min(state.read(ref), cap) if ref.scope in COUNTERS else state.read(ref)
            for ref, cap in caps.items()
        )
        key = (state.block, state.spent, state.calls, *values)
        sources[key].append(source)
        if key not in standing:
            standing[key] = state.block
            queue.append((key, game, actions))

    def begin(dice):
        try:
            return start_with(campaign, "", dice)
        except ContentError:
            found.seen.add(("trip", "", 0))

    for game in filter(None, every_way(begin)):
        arrive(game, 0, None)
    deadline = time.monotonic() + seconds
    while queue:
        found.states = len(standing)
        if found.states > most_states or time.monotonic() > deadline:
            raise GaveUp(found.states)
        key, game, actions = queue.popleft()
        state = game.inner
        if any(abs(state.variables[name]) > farthest for name in loose if Ref(VARIABLE, name) in caps):
            found.is_whole &= game.ended
            safe.append(key)
            continue
        offered = players_actions(program, game)
        if game.ended:
            safe.append(key)
        elif not offered:
            found.seen.add(("dead_end", state.block, 0))
        if is_stuck_under_some_seed(game, offered):
            found.seen.add(("stuck", state.block, 0))
        for index, choice in enumerate(choices_at(program, state)):
            if Action(choice.id) in offered:
                found.seen.add(("way", state.block, index))
        for action in (*offered, *_hosts_actions(program)):
            for step in every_way(partial(advance_with, game, action)):
                if step.rejection:
                    found.seen.add(("trip", "", 0))
                else:
                    # That the host game can start another conversation frees nobody from this one.
                    arrive(step.state, actions + 1, None if action.id == HOST_ENTER else key)
    can_end = set(safe)
    for key in safe:
        safe += (fresh := set(sources[key]) - can_end)
        can_end |= fresh
    found.seen.update(("soft_lock", block, 0) for key, block in standing.items() if key not in can_end)
    return found


def is_stuck_under_some_seed(game, offered):
    """Only a sample, so it can refute a “never” and cannot confirm one."""
    steps = ((advance_with(game, choice, Dice(str(seed), "")) for choice in offered) for seed in range(3))
    return bool(offered) and any(all(step.rejection for step in tries) for tries in steps)


def finds_an_ending(content, route, tries=30):
    """Whether random play from the end of a route comes to one."""
    *_, last = play(campaign_from_checked(content), route)
    rng = random.Random(1)
    for _ in range(tries):
        game = last.state
        for _ in range(100):
            if offered := game.campaign.rules.position(game.inner)["offered"]:
                game = advance_with(game, rng.choice(offered), Dice(str(rng.random()), "")).state
        if game.ended:
            return True
    return False
