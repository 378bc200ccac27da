"""Tier 3 for a world: what seeded runs and its playtests are seen to do. Nothing here is proved."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted, listed
from storyproof.kinds.world.adventure.schema import QUESTS
from storyproof.kinds.world.checks.victory import main_quests, needed_objectives
from storyproof.kinds.world.edits.scripts import script_place, step_place
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.state import slot_of
from storyproof.kinds.world.modules.buildings import SERVED
from storyproof.kinds.world.modules.guests import Guests
from storyproof.kinds.world.modules.steering import STEER
from storyproof.kinds.world.notices import time_text
from storyproof.kinds.world.places import located
from storyproof.kinds.world.playtest.explorer_bot import curious_moves
from storyproof.kinds.world.playtest.run import WorldRun
from storyproof.kinds.world.playtest.scripts.live_script import ScriptedRun
from storyproof.kinds.world.schema import BLUEPRINTS, OBJECTIVES, PLACEMENTS, WORLD, ZONES
from storyproof.model.content import Content, Place
from storyproof.model.envelope import RESKINS
from storyproof.model.findings import Finding, Severity
from storyproof.runtime.kind import Action
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough, playthrough_json

_DAY_MINUTES = 24 * 60
# By seed, the days of its unattended run. It goes on past the first only while something has yet to be seen.
_DAYS = {"1": 10, "2": 2, "3": 2}
_MOST_MOVES = 300
_NOT_PROVED = "not proved: that a player cannot get stuck"


def observed(
    code: str, place: Place, message: str, route: dict[str, Any] | None = None, severity: Severity = "warning"
) -> Finding:
    return Finding(3, severity, code, f"{message} This was observed, not proved.", place, route=route)


@dataclass
class Observations:
    content: Content
    unused: set[str]
    unmet: set[str]
    unfinished: set[str]
    # Whether something could win the game, and no run has been won yet.
    awaits_win: bool
    stuck: Finding | None = None
    idle_win: Finding | None = None
    failed_scripts: list[Finding] = field(default_factory=list)
    runs: int = 0
    playtests: int = 0
    # By a made-up player.
    games: int = 0
    ticks: int = 0
    is_cut_short: bool = False

    @property
    def is_waiting(self) -> bool:
        return bool(self.unused) or self.awaits_goals

    @property
    def awaits_goals(self) -> bool:
        return bool(self.unmet or self.unfinished or self.awaits_win)

    @property
    def summary(self) -> str:
        if self.is_cut_short:
            return f"Not fully observed · {_NOT_PROVED}"
        return f"Observed in {counted(self.runs + self.games + self.playtests, 'run')} · {_NOT_PROVED}"

    @property
    def extent(self) -> str:
        counts = {"unattended run": self.runs, "game": self.games, "playtest": self.playtests}
        parts = [
            counted(count, noun) + " by a made-up player" * (noun == "game")
            for noun, count in counts.items()
            if count
        ]
        return listed(parts, "and") or "no runs"

    def findings(self) -> list[Finding]:
        found = [*self.failed_scripts, *filter(None, [self.stuck, self.idle_win])]
        if self.is_cut_short:
            message = f"The time ran out after {counted(self.ticks, 'tick')}, so little was observed."
            found.append(Finding(3, "warning", "undecided", message, WORLD.place()))
        else:
            found += [
                observed("building_never_used", PLACEMENTS.place(key), f"No guest used it in {self.extent}.")
                for key in sorted(self.unused)
            ]
            advice = "" if self.playtests else " If it takes a player, save a playtest that meets it."
            found += [
                observed(
                    "objective_never_met", OBJECTIVES.place(key), f"It was not met in {self.extent}.{advice}"
                )
                for key in sorted(self.unmet)
            ]
            found += [
                observed(
                    "quest_never_completed",
                    QUESTS.place(key),
                    f"It was not completed in {self.extent}. Save a playtest that completes it.",
                )
                for key in sorted(self.unfinished)
            ]
            is_explained = self.unmet & needed_objectives(self.content)
            if self.awaits_win and not (is_explained or self.unfinished & main_quests(self.content)):
                message = f"Its goals were each met, but it was not won in {self.extent}."
                found.append(observed("never_won", WORLD.place(), f"{message} Save a playtest that wins it."))
        return [located(self.content, finding) for finding in found]


def observe(content: Content, budget: float, pulse: Callable[[], None]) -> Observations:
    """The content must pass Tier 1."""
    modules, blueprints = content.one(WORLD).modules, content[BLUEPRINTS]
    buildings = {
        key for key, placement in content[PLACEMENTS].items() if blueprints[placement.blueprint].building
    }
    seen = Observations(
        content,
        buildings if "guests" in modules else set(),
        set(content[OBJECTIVES]) if "objectives" in modules else set(),
        set(content[QUESTS]) if "quests" in modules else set(),
        awaits_win=_has_a_win(content),
    )
    is_adventure = "adventure" in modules
    # A reskin of an adventure is most often the same game in other clothes.
    packs = [tuple(content[RESKINS]), *[()] * is_adventure]
    playtests = [
        (
            playthrough,
            script_place(key, number) if playthrough.script and playthrough.packs == packs[0] else None,
        )
        for key, file in sorted(content[PLAYTESTS].items())
        for number, playthrough in enumerate(file.playthroughs)
        if (playthrough.actions or playthrough.script) and playthrough.packs in packs
    ]
    unattended = [(Playthrough(seed, ()), None) for seed in _DAYS if "guests" in modules or not is_adventure]
    deadline = time.monotonic() + budget
    watched = []
    for playthrough, script in (*playtests, *unattended):
        watched.append(_watch(seen, playthrough, script, deadline, pulse))
        if seen.is_cut_short:
            break
    for seed in _DAYS if is_adventure and not seen.is_cut_short else ():
        if seen.awaits_goals or not (seen.games or seen.runs or seen.playtests):
            seen.games, run = seen.games + 1, WorldRun(content, seed)
            _look(seen, run)
            for _ in curious_moves(run, _MOST_MOVES):
                pulse()
                _look(seen, run)
                seen.is_cut_short = time.monotonic() >= deadline
                if seen.is_cut_short or not seen.awaits_goals:
                    break
            seen.ticks += run.state.tick
    if _has_a_win(content):
        idle_runs = [run for run in watched[len(playtests) :] if run] or [WorldRun(content, "1")]
        if won := _won_idle(idle_runs, _DAYS["1"] if unattended else 1, deadline, pulse):
            _look(seen, won)
            seen.idle_win = _idle_win_finding(won)
    return seen


def _has_a_win(content: Content) -> bool:
    modules = content.one(WORLD).modules
    by_quest = "quests" in modules and main_quests(content)
    return bool(by_quest or ("objectives" in modules and needed_objectives(content)))


def _is_won(run: WorldRun) -> bool:
    return run.state.outcome is not None and run.state.outcome.result == "win"


def _won_idle(runs: list[WorldRun], days: int, deadline: float, pulse: Callable[[], None]) -> WorldRun | None:
    """Nobody has played these runs. The first goes on in the time that is left, since it may yet be won."""
    first, last = runs[0], days * _DAY_MINUTES * runs[0].plan.minute
    while not any(map(_is_won, runs)) and first.state.tick < last and time.monotonic() < deadline:
        pulse()
        if not first.step():
            break
    return next(filter(_is_won, runs), None)


def _idle_win_finding(won: WorldRun) -> Finding:
    when = f"by {time_text(won.content, won.state.tick)}" if won.state.tick else "as it starts"
    message = f"It is won with no move made, {when}, with seed {won.seed}."
    return observed("wins_itself", WORLD.place(), message, playthrough_json(won.as_playthrough()), "note")


def _watch(
    seen: Observations,
    playthrough: Playthrough,
    script: Place | None,
    deadline: float,
    pulse: Callable[[], None],
) -> WorldRun | None:
    """Runs it while it may show something new, or with the place of its `script`, until that is over."""
    is_playtest, is_fair = bool(playthrough.actions or playthrough.script), not playthrough.is_hand_set
    if is_playtest and not (script or (is_fair and seen.is_waiting)):
        return None
    try:
        run = WorldRun(seen.content, playthrough.seed, playthrough.start_at)
    except StoryproofError as error:
        if not script:
            raise
        seen.failed_scripts.append(Finding(3, "warning", "script_fails", str(error), script))
        return None
    day = _DAY_MINUTES * seen.content.one(WORLD).ticks_per_minute
    last = run.follow(playthrough) if is_playtest else _DAYS[playthrough.seed] * day
    seen.playtests, seen.runs = seen.playtests + is_playtest, seen.runs + (not is_playtest)
    scripted: ScriptedRun | None = None
    # A game may be over as it starts.
    if is_fair:
        _look(seen, run)
    while not run.state.outcome:
        if run.state.tick >= last:
            if playthrough.script and not scripted:
                scripted = ScriptedRun(run, playthrough.script)
            if not (scripted and scripted.is_running):
                break
        if time.monotonic() >= deadline:
            seen.is_cut_short = True
            return run
        before = run.state.tick
        scripted.go_to(before + 30, pulse) if scripted else run.go_to(min(before + 30, last), pulse)
        seen.ticks += run.state.tick - before
        # What comes of steering others is nothing that a player could bring about.
        is_fair &= not any(_is_steering(run.commands.get(tick + 1)) for tick in range(before, run.state.tick))
        if is_fair:
            _look(seen, run)
        is_seen_out = not seen.is_waiting and (is_playtest or run.state.tick >= day)
        if not script and (is_seen_out or not is_fair):
            break
    if script and scripted and (failure := scripted.tester.failure):
        place = step_place(script, scripted.standing.trail)
        seen.failed_scripts.append(Finding(3, "warning", "script_fails", failure, place))
    return run


def _is_steering(action: Action | None) -> bool:
    return action is not None and action.id == STEER and "face" not in action.params


def _look(seen: Observations, run: WorldRun) -> None:
    plan, now = run.plan, Now.of(run.plan, run.state)
    seen.awaits_win &= not _is_won(run)
    seen.unmet = {key for key in seen.unmet if not now.read(f"done.{key}")}
    seen.unfinished = {key for key in seen.unfinished if not now.read(f"completed.{key}")}
    slots = {key: slot_of(now.arrays, plan.numbers["placements"][key]) for key in seen.unused}
    seen.unused = {key for key, slot in slots.items() if slot is None or not now[SERVED][slot]}
    guests = plan.modules.get(Guests.name)
    if not seen.stuck and isinstance(guests, Guests) and len(stuck := guests.stuck(now)):
        cell = int(now["cell"][stuck[0]])
        (x, y), zone = plan.cells.tile(cell), plan.zone_at[cell]
        message = (
            f"By {time_text(plan.content, now.tick)}, with seed {run.seed}, {counted(len(stuck), 'guest')} "
            f"had been unable to leave for two hours, one of them at {x}, {y}."
        )
        place = ZONES.place(plan.ids["zones"][zone]) if zone else WORLD.place()
        seen.stuck = observed("guests_stuck", place, message, playthrough_json(run.as_playthrough()))
