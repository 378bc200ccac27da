"""What many games by bots showed of a simulation. It is observed, and none of it is proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from storyproof.base.wording import counted
from storyproof.kinds.simulation.places import located, name_of
from storyproof.kinds.simulation.playtest.bot_games import BotTable, Tally, game_seed, sightable
from storyproof.kinds.simulation.schema import FAILURES, GOALS, NEEDS, SETTINGS
from storyproof.kinds.simulation.state import OUT_OF_TIME, WON
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, Severity
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.validator import check_content

_IDLE_GAMES = 3
_NOT_PROVED = "not proved: that every game can be won"


@dataclass(frozen=True)
class Balance:
    """Plain data, so that it can come from another process. The methods want the content that was played."""

    seed: str
    weeks: int
    styles: dict[str, Tally]
    # How many games were asked for. Fewer are played if time runs out.
    asked: int

    @cached_property
    def total(self) -> Tally:
        total = Tally()
        for tally in self.styles.values():
            total.take(tally)
        return total

    def goals_never_met(self, content: Content) -> list[str]:
        return sorted(content[GOALS].keys() - self.total.goals_met.keys())

    def never_seen(self, content: Content) -> list[Place]:
        """The answers of an event that never happened are left out."""
        seen = self.total.seen
        return [
            place
            for sighting, place in sightable(content)
            if sighting not in seen and (not place.path or (*sighting[:2], "") in seen)
        ]

    def example(self, content: Content, style: str, ending: str) -> Playthrough:
        """The first game of a style that came to an ending."""
        return BotTable(content).playthrough(style, game_seed(self.seed, self.styles[style].firsts[ending]))

    def series(self, content: Content, tally: Tally) -> dict[str, Any]:
        """For charts, each with a value for each week. Money is in cents."""
        return {
            "won": tally.shares(tally.wins, self.weeks, so_far=True),
            "playing": tally.shares(tally.lived, self.weeks),
            "money": list(map(round, tally.means("money"))),
            "worth": list(map(round, tally.means("worth"))),
            "needs": {
                key: [round(mean, 1) for mean in tally.means(f"var.{key}")] for key in sorted(content[NEEDS])
            },
        }

    def as_json(self, content: Content) -> dict[str, Any]:
        def figures(tally: Tally) -> dict[str, Any]:
            return {
                "runs": tally.runs,
                "endings": {key: tally.endings[key] for key in ending_names(content)},
                "winRate": tally.win_rate,
                "goalsMet": {key: tally.goals_met[key] for key in sorted(content[GOALS])},
                "byWeek": self.series(content, tally),
            }

        def path(place: Place) -> str:
            return "/".join([place.table, place.key, *([content.at(place).id] if place.path else [])])

        return figures(self.total) | {
            "seed": self.seed,
            "styles": {style: figures(tally) for style, tally in self.styles.items()},
            "goalsNeverMet": self.goals_never_met(content),
            "neverSeen": list(map(path, self.never_seen(content))),
        }

    def findings(self, content: Content) -> list[Finding]:
        """What Tier 2 has already shown to be impossible is not said again."""
        known = [finding.place for finding in check_content(content) if finding.severity == "warning"]
        blamed = {
            Place(place.table, place.key, place.path[:2] * (place.path[:1] == ("answers",)))
            for place in known
        }
        return [
            located(content, finding) for finding in self._findings(content) if finding.place not in blamed
        ]

    def _findings(self, content: Content) -> Iterator[Finding]:
        def observed(code: str, place: Place, words: str, severity: Severity = "warning") -> Finding:
            return Finding(3, severity, code, f"{words} This is observed, not proved.", place)

        games, rules = counted(self.total.runs, "game"), SETTINGS.place()
        if self.total.runs < self.asked:
            yield Finding(
                3, "warning", "undecided", f"There was time for only {games} of {self.asked:,}.", rules
            )
            return
        for key in (unmet := self.goals_never_met(content)):
            yield observed("goal_never_met", GOALS.place(key), f"No bot met it in {games}.")
        if not unmet and not self.total.endings[WON]:
            yield observed("never_won", rules, f"No bot won any of {games}.")
        table = BotTable(content)
        if wins := sum(table.is_won_idle(game_seed(self.seed, number + 1)) for number in range(_IDLE_GAMES)):
            words = f"It is won with nothing planned in any week, in {wins} of {_IDLE_GAMES} such games."
            yield observed("wins_itself", rules, words, "note")
        for place in self.never_seen(content):
            yield observed("never_seen", place, f"No bot came to this in {games}.", "note")

    @property
    def summary(self) -> str:
        if self.total.runs < self.asked:
            return f"Not fully observed · {_NOT_PROVED}"
        best = max(tally.win_rate for tally in self.styles.values())
        won = f"the best bot won {best:.0%}" if best else "no bot won"
        return f"Observed in {counted(self.total.runs, 'game')}: {won} · {_NOT_PROVED}"


def ending_names(content: Content) -> dict[str, str]:
    failures = {key: name_of(content, FAILURES.name, key) for key in sorted(content[FAILURES])}
    return {WON: "Won", OUT_OF_TIME: "Out of time", **failures}


class ComparedFigure(NamedTuple):
    """One figure of one style, in each of two games. A share is from 0 to 1, and money is in cents."""

    style: str
    # "won", "weeks", "worth", or a need's field.
    figure: str
    first: float
    second: float


def compare(first: Balance, second: Balance) -> list[ComparedFigure]:
    """Of two packs, say, that were played with the same seeds. Worth and needs are means over every week."""

    def figures(tally: Tally) -> dict[str, float]:
        weeks = tally.lived.total()
        names = sorted({name for name, _ in tally.sums} - {"money"}, key=lambda name: (name != "worth", name))
        means = {name: sum(tally.sums[name, week] for week in tally.lived) / weeks for name in names}
        return {"won": tally.win_rate, "weeks": weeks / max(tally.runs, 1), **means}

    both = ((style, figures(tally), figures(second.styles[style])) for style, tally in first.styles.items())
    return [
        ComparedFigure(style, name, one[name], two[name])
        for style, one, two in both
        for name in one
        if name in two
    ]
