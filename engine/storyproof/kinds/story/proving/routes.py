"""From a step of the model to a playthrough that the real engine has been seen to follow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from storyproof.base.errors import ContentError
from storyproof.base.rng import Dice
from storyproof.model.content import Content
from storyproof.model.envelope import RESKINS
from storyproof.play.replay import play
from storyproof.prover.model import Model, Step
from storyproof.prover.refusals import Draws, way_for
from storyproof.prover.stations import TRIPPED, UNSEEN, block_of
from storyproof.runtime.game import START_STREAM, GameState, action_stream, advance_with
from storyproof.runtime.kind import HOST_SET, Action
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import campaign_from_checked

# For each stream of chance, the weights of each pick and the outcome that is needed.
Picks = dict[str, list[tuple[tuple[int, ...], int]]]


def playthrough_to(content: Content, model: Model, step: Step, seeds: int = 500) -> Playthrough:
    """With a seed that rolls as the route needs, if one is among the first so many, and else with `rolls`."""
    actions: list[Action] = []
    picks: Picks = {}
    path = step.path()
    for before, after in pairwise(path):
        assert after.edge
        if after.edge.is_action:
            _add_action(actions, _action_of(model, after))
        elif after.point != TRIPPED and (weights := model.weights_at(before)):
            stream = action_stream(len(actions) - 1) if actions else START_STREAM
            picks.setdefault(stream, []).append((weights, after.edge.way))
    route = Playthrough("1", tuple(actions), packs=tuple(content[RESKINS]))
    if seed := _lucky_seed(picks, seeds):
        route = replace(route, seed=seed)
    else:
        route = replace(route, rolls=tuple(way for stream in picks.values() for _, way in stream))
    if not _is_followed(content, route, step):
        raise AssertionError(f"The engine does not follow the prover's route to “{step.point}”")
    return route


def _action_of(model: Model, step: Step) -> Action:
    """The action that led to the step."""
    assert step.edge and step.edge.arc.action is not None
    arc, name = step.edge.arc, step.edge.arc.action
    if arc.role == "restart":
        return Action(name, {"node": arc.target})
    if arc.answer is None:
        return Action(name)
    value = model.value_of(arc.answer.name, step.state)
    if arc.role == "host":
        return Action(
            name, {"name": arc.answer.name, "value": list(value) if isinstance(value, tuple) else value}
        )
    return Action(name, {"answer": value})


def _add_action(actions: list[Action], action: Action) -> None:
    """The model sets a host's variable bit by bit, and a route sets it once."""
    for index in reversed(range(len(actions))) if _is_setting(action) else ():
        if not _is_setting(actions[index]):
            break
        if actions[index].params["name"] == action.params["name"]:
            del actions[index]
    actions.append(action)


def _is_setting(action: Action) -> bool:
    return action.is_hosts and action.id == HOST_SET


class _FixedDraws(Dice):
    def __init__(self, draws: Draws) -> None:
        super().__init__("", "")
        self._draws = iter(draws)
        self.rolls: list[int] = []

    def pick(self, weights: Sequence[int]) -> int:
        # The move that trips the guard rolls too, and any draw will do for it.
        self.rolls.append(way_for(tuple(weights), next(self._draws, 0)))
        return self.rolls[-1]


def playthrough_to_stuck(
    content: Content, model: Model, step: Step, draws: Draws, seeds: int = 200
) -> Playthrough:
    """A route to the step and one refused choice. It has a seed that sticks there, if one is soon found."""
    campaign, route = campaign_from_checked(content), playthrough_to(content, model, step)
    *_, last = play(campaign, route)
    offered = [_action_of(model, model.take(step, edge)) for edge in model.players_edges(step)]

    def is_stuck(game: GameState, dice: Callable[[], Dice]) -> bool:
        steps = (advance_with(game, choice, dice()) for choice in offered)
        return all(step.rejection and step.rejection.code == "settle_guard_tripped" for step in steps)

    if not is_stuck(last.state, lambda: _FixedDraws(draws)):
        raise AssertionError(f"The engine does not leave a player stuck at “{step.point}”")
    actions = (*route.actions, offered[0])
    for seed in map(str, range(1, seeds + 1)):
        if is_stuck(last.state, partial(Dice, seed, last.state.next_stream)):
            seeded = replace(route, seed=seed, rolls=())
            if _is_followed(content, seeded, step):
                return replace(seeded, actions=actions)
    advance_with(last.state, offered[0], dice := _FixedDraws(draws))
    before = [after.edge.way for was, after in pairwise(step.path()) if after.edge and model.weights_at(was)]
    return replace(route, actions=actions, rolls=(*before, *dice.rolls))


def _lucky_seed(picks: Picks, seeds: int) -> str | None:
    odds = sum(math.log(sum(weights) / weights[way]) for stream in picks.values() for weights, way in stream)

    def suits(seed: str, stream: str) -> bool:
        dice = Dice(seed, stream)
        return all(dice.pick(weights) == way for weights, way in picks[stream])

    candidates = map(str, range(1, seeds + 1)) if odds < math.log(seeds) else ()
    return next((seed for seed in candidates if all(suits(seed, stream) for stream in picks)), None)


def _is_followed(content: Content, route: Playthrough, last: Step) -> bool:
    trips = last.point == TRIPPED
    try:
        steps = list(play(campaign_from_checked(content), route))
    except ContentError:
        return trips and not route.actions
    rejections = [step.rejection.code for step in steps if step.rejection]
    if trips:
        return rejections == ["settle_guard_tripped"] and steps[-1].rejection is not None
    moves = [(move.before.block, move.way) for step in steps for move in step.state.inner.moves]
    edges = (step.edge for step in last.path() if step.edge)
    wanted = [(block_of(edge.source), edge.arc.way) for edge in edges if edge.arc.way not in (None, UNSEEN)]
    return not rejections and moves[: len(wanted)] == wanted
