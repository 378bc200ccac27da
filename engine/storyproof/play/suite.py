"""Replaying a project's playtests: which still go as they did, and what they cover between them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.base.wording import counted, listed, quoted
from storyproof.kinds import is_simulation, is_world
from storyproof.kinds.simulation.messages import REFUSALS as SIMULATION_REFUSALS
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.kinds.world.messages import REFUSALS
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.play.editions import Editions
from storyproof.play.replay import first_difference, first_tick_apart, outcome_of, play, replay
from storyproof.registry import kind_noun
from storyproof.runtime.game import Campaign
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough
from storyproof.runtime.rejections import MESSAGES


@dataclass(frozen=True)
class Result:
    file: str
    # Which of the file's playthroughs.
    number: int = 0
    # The first step that differs, 0 being the start, and how. None if it goes as it did.
    step: int | None = None
    difference: str | None = None
    is_unreadable: bool = False
    # Where it differs but can still be played: the same run, expecting what happens now.
    now: Playthrough | None = None
    # In a world, the first tick that differs.
    tick: int | None = None


@dataclass
class Suite:
    results: list[Result] = field(default_factory=list)
    # What the playtests enter and take, out of how much there is. Hand-set and reskinned ones do not count.
    nodes: set[str] = field(default_factory=set)
    choices: set[tuple[str, int]] = field(default_factory=set)
    all_nodes: int = 0
    all_choices: int = 0

    @property
    def failures(self) -> list[Result]:
        return [each for each in self.results if each.difference]

    @property
    def summary(self) -> str:
        def share(part: int, whole: int, nouns: str) -> str:
            return f"{part:,} of {whole:,} {nouns} ({100 * part // whole if whole else 100}%)"

        nodes = share(len(self.nodes), self.all_nodes, "nodes")
        choices = share(len(self.choices), self.all_choices, "choices")
        failing = f"{counted(len(self.results), 'playtest')}, {len(self.failures) or 'none'} failing"
        if not self.all_nodes:
            return f"{failing}."
        return f"{failing}. Covered: {nodes} and {choices}."


def recorded(
    campaign: Campaign, playthrough: Playthrough, pulse: Callable[[], None] = lambda: None
) -> Playthrough:
    """Expecting what happens now, but for the prose, which may be rewritten without failing a test."""
    return _expecting(playthrough, replay(campaign, playthrough, pulse))


def _expecting(playthrough: Playthrough, outcome: dict[str, Any]) -> Playthrough:
    if "failure" in outcome:
        raise StoryproofError(outcome["failure"])
    return replace(playthrough, expect={name: part for name, part in outcome.items() if name != "text"})


def run_playtests(content: Content, campaign: Campaign, progress: Progress) -> Suite:
    nodes, playtests = content[NODES], content[PLAYTESTS]
    counts = {key: len(node.choices) for key, node in nodes.items() if isinstance(node, ChoiceNode)}
    suite = Suite(all_nodes=len(nodes), all_choices=sum(counts.values()))
    editions = Editions(content, f"The {kind_noun(content)}")
    for done, (file, playtest) in enumerate(sorted(playtests.items())):
        if playtest.problem:
            suite.results.append(Result(file, difference=playtest.problem, is_unreadable=True))
        for number, playthrough in enumerate(playtest.playthroughs):
            pulse = partial(progress, "Replaying playtests", done / len(playtests))
            pulse()
            try:
                played_on, game = (
                    editions.under(playthrough.packs) if playthrough.packs else (content, campaign)
                )
                steps = list(play(game, playthrough, pulse))
            except StoryproofError as error:
                suite.results.append(Result(file, number, 0, str(error)))
                continue
            at, tick, difference = _compare(played_on, playthrough, outcome := outcome_of(steps))
            is_playable = difference and not any(step.rejection for step in steps)
            suite.results.append(
                Result(
                    file,
                    number,
                    at,
                    difference,
                    now=_expecting(playthrough, outcome) if is_playable else None,
                    tick=tick,
                )
            )
            if nodes and not (playthrough.is_hand_set or playthrough.packs):
                suite.nodes.update(steps[-1].state.inner.visited.keys())
                moves = (move for step in steps for move in step.state.inner.moves)
                suite.choices.update(
                    (move.before.node, move.way) for move in moves if move.before.node in counts
                )
    return suite


def _compare(
    content: Content, playthrough: Playthrough, outcome: dict[str, Any]
) -> tuple[int | None, int | None, str | None]:
    """The step and the tick that first differ, and how."""
    expect, found = dict(playthrough.expect or {}), [outcome["start"], *outcome["steps"]]
    if "failure" in outcome:
        return len(found) - 1, found[-1]["tick"], outcome["failure"]
    steps = expect.get("steps")
    expected = [expect.get("start"), *(steps if isinstance(steps, list) else ())]
    difference_of = _week_difference if is_simulation(content) else _step_difference
    for number, position in enumerate(found):
        # Where nothing was recorded, an action is at least expected to be taken.
        wanted = expected[number] if number < len(expected) else None
        wanted = {**position, "rejected": None} if wanted is None else wanted
        if is_world(content):
            tick = first_tick_apart(wanted, position) if isinstance(wanted, dict) else None
            is_refused = "rejected" in position and not (isinstance(wanted, dict) and wanted.get("rejected"))
            if tick is not None or is_refused:
                tick = position["tick"] + 1 if tick is None else tick
                why = f" The command is refused. {REFUSALS[position['rejected']]}" if is_refused else ""
                return number, tick, f"It first differs at tick {tick:,}.{why}"
        elif isinstance(wanted, dict) and (words := difference_of(content, wanted, position)):
            return number, None, f"{f'Step {number}' if number else 'The start'}: {words}"
    state = expect.get("state")
    if isinstance(state, dict) and isinstance(values := state.get("variables"), dict):
        # A variable that has since been added or removed is no difference in itself.
        known = outcome["state"].get("variables", {})
        expect["state"] = state | {"variables": {name: values.get(name, now) for name, now in known.items()}}
    difference = first_difference(expect, outcome)
    return (len(found) - 1, None, f"At the end, {difference}.") if difference else (None, None, None)


def _week_difference(_: Content, wanted: dict[str, Any], found: dict[str, Any]) -> str | None:
    if found.get("rejected") and found["rejected"] != wanted.get("rejected"):
        return f"in week {found['week']}, the action is refused. {SIMULATION_REFUSALS[found['rejected']]}"
    other = first_difference({"step": wanted}, {"step": found})
    return other and f"in week {found['week']}, {other.removeprefix('step.')}."


def _step_difference(content: Content, wanted: dict[str, Any], found: dict[str, Any]) -> str | None:
    here = quoted(node_title(content, found["node"]))
    if found.get("rejected") and found["rejected"] != wanted.get("rejected"):
        return f"at {here}, the choice is refused. {MESSAGES[found['rejected']]}"
    if wanted.get("node") != found["node"]:
        return (
            f"it comes to {here}, and used to come to {quoted(node_title(content, str(wanted.get('node'))))}."
        )
    choices = [choice.id for choice in getattr(content[NODES][found["node"]], "choices", ())]

    def standing(position: dict[str, Any], choice: object) -> str:
        lists = {"open": position.get("offered"), "locked": position.get("disabled")}
        return next(
            (word for word, ids in lists.items() if isinstance(ids, list) and choice in ids), "not shown"
        )

    changes = [
        f"{describe_place(content, NODES.place(found['node'], 'choices', index))} "
        f"is {standing(found, choice)}, and was {standing(wanted, choice)}"
        for index, choice in enumerate(choices)
        if standing(found, choice) != standing(wanted, choice)
    ]
    if changes:
        return f"{listed(changes, 'and', most=3)}."
    other = first_difference(
        {"step": {key: value for key, value in wanted.items() if value is not None}}, {"step": found}
    )
    return other and f"at {here}, {other.removeprefix('step.')}."
