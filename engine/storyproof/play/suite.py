"""Replaying a project's playtests: which still go as they did, and what they cover between them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress
from storyproof.base.wording import counted
from storyproof.model.content import Content, Place
from storyproof.play.editions import Editions
from storyproof.play.kind import replays_of
from storyproof.play.replay import first_difference, outcome_of, play, replay
from storyproof.registry import kind_id_of, kind_noun
from storyproof.runtime.game import Campaign
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough


@dataclass(frozen=True)
class PlaytestResult:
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
    results: list[PlaytestResult] = field(default_factory=list)
    # What the playtests enter and take, out of how much there is. Hand-set and reskinned ones do not count.
    nodes: set[str] = field(default_factory=set)
    choices: set[Place] = field(default_factory=set)
    all_nodes: int = 0
    all_choices: int = 0

    @property
    def failures(self) -> list[PlaytestResult]:
        return [result for result in self.results if result.difference]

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
    playtests, replays = content[PLAYTESTS], replays_of(campaign.kind)
    suite = Suite()
    suite.all_nodes, suite.all_choices = replays.coverage_totals(content)
    editions = Editions(content, f"The {kind_noun(content)}")
    for done, (file, playtest) in enumerate(sorted(playtests.items())):
        if playtest.problem:
            suite.results.append(PlaytestResult(file, difference=playtest.problem, is_unreadable=True))
        for number, playthrough in enumerate(playtest.playthroughs):
            pulse = partial(progress, "Replaying playtests", done / len(playtests))
            pulse()
            try:
                played_on, game = (
                    editions.under(playthrough.packs) if playthrough.packs else (content, campaign)
                )
                steps = list(play(game, playthrough, pulse))
            except StoryproofError as error:
                suite.results.append(PlaytestResult(file, number, 0, str(error)))
                continue
            at, tick, difference = _compare(played_on, playthrough, outcome := outcome_of(steps))
            is_playable = difference and not any(step.rejection for step in steps)
            suite.results.append(
                PlaytestResult(
                    file,
                    number,
                    at,
                    difference,
                    now=_expecting(playthrough, outcome) if is_playable else None,
                    tick=tick,
                )
            )
            if not (playthrough.is_hand_set or playthrough.packs):
                nodes, choices = replays.coverage(content, steps)
                suite.nodes.update(nodes)
                suite.choices.update(choices)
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
    for number, position in enumerate(found):
        # Where nothing was recorded, an action is at least expected to be taken.
        wanted = expected[number] if number < len(expected) else None
        wanted = {**position, "rejected": None} if wanted is None else wanted
        if differs := replays_of(kind_id_of(content)).step_difference(content, number, wanted, position):
            return number, *differs
    state = expect.get("state")
    if isinstance(state, dict) and isinstance(values := state.get("variables"), dict):
        # A variable that has since been added or removed is no difference in itself.
        known = outcome["state"].get("variables", {})
        wanted = {name: _reordered(values.get(name, now), now) for name, now in known.items()}
        expect["state"] = state | {"variables": wanted}
    difference = first_difference(expect, outcome)
    return (len(found) - 1, None, f"At the end, {difference}.") if difference else (None, None, None)


def _reordered(was: Any, now: Any) -> Any:
    """A set is the same set after its members have been declared in another order."""
    are_sets = isinstance(was, list) and isinstance(now, list)
    return now if are_sets and sorted(was, key=str) == sorted(now, key=str) else was
