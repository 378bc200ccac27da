"""Tier 3 the plain way: every state through the real engine. It shares nothing with the prover."""

import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from storyproof import ContentError
from storyproof.base.rng import Dice
from storyproof.expressions.compiling import holds
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.tree import Ref
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES
from storyproof.model.records import walk
from storyproof.play.replay import play
from storyproof.runtime.game import advance_with, start_with
from storyproof.validation.validator import campaign_from_checked


class GaveUp(Exception):
    pass


class NeedsRoll(Exception):
    pass


class Scripted:
    def __init__(self, rolls):
        self.rolls = iter(rolls)

    def pick(self, weights):
        if (roll := next(self.rolls, None)) is None:
            raise NeedsRoll(len(weights))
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
            scripts += [(*rolls, roll) for roll in range(need.args[0])]


@dataclass
class Found:
    # (kind, subject, index) for all that was seen to happen, as the prover names its questions.
    seen: set = field(default_factory=set)
    shortest: dict = field(default_factory=dict)
    states: int = 0
    # False if some state was not gone on from, because a number had gone too far.
    is_whole: bool = True


def search(content, most_states=30_000, seconds=float("inf"), farthest=40):
    nodes, campaign, found = content[NODES], campaign_from_checked(content), Found()
    caps = defaultdict(int)
    for record in (*nodes.values(), content.one(STORY)):
        for _, part in walk(record):
            if isinstance(part, Comparison):
                values = part.value if isinstance(part.value, tuple) else (part.value,)
                caps[part.field] = max(
                    [caps[part.field], *(each + 1 for each in values if type(each) is int)]
                )
    counters = [name for name in caps if name == "turn" or name.startswith("visited.")]
    others = [name for name in caps if name.startswith(("var.", "achieved."))]
    loose = [
        name
        for name, each in content[VARIABLES].items()
        if each.type == "int" and None in (each.min, each.max)
    ]
    queue, sources, standing, safe = deque(), defaultdict(list), {}, []

    def note(state, actions):
        found.seen.add(("enter", state.node, 0))
        found.shortest.setdefault(state.node, actions)
        for index, passage in enumerate(nodes[state.node].passages or ()):
            if passage.when and holds(passage.when, state.read):
                found.seen.add(("line", state.node, index + 1))

    def arrive(game, actions, source):
        state = game.inner
        for move in state.moves:
            note(move.before, actions)
            found.seen.add(("way", move.before.node, move.way))
        note(state, actions)
        found.seen.update(("achievement", name, 0) for name in state.unlocked)
        key = (
            state.node,
            state.spent,
            *(min(state.read(Ref.of(name)), caps[name]) for name in counters),
            *(state.read(Ref.of(name)) for name in others),
        )
        sources[key].append(source)
        if key not in standing:
            standing[key] = state.node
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
        if game.ended or any(
            abs(game.inner.variables[name]) > farthest for name in loose if f"var.{name}" in caps
        ):
            found.is_whole &= game.ended
            safe.append(key)
            continue
        offered = campaign.rules.position(game.inner)["offered"]
        if not offered:
            found.seen.add(("dead_end", game.inner.node, 0))
        if is_stuck_under_some_seed(game, offered):
            found.seen.add(("stuck", game.inner.node, 0))
        for index, choice in enumerate(nodes[game.inner.node].choices):
            if choice.id in offered:
                found.seen.add(("way", game.inner.node, index))
                for step in every_way(
                    lambda dice, game=game, choice=choice: advance_with(game, choice.id, dice)
                ):
                    if step.rejection:
                        found.seen.add(("trip", "", 0))
                    else:
                        arrive(step.state, actions + 1, key)
    can_end = set(safe)
    for key in safe:
        safe += (fresh := set(sources[key]) - can_end)
        can_end |= fresh
    found.seen.update(("soft_lock", node, 0) for key, node in standing.items() if key not in can_end)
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
