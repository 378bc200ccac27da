"""What `autoplay` does for a simulation."""

from collections.abc import Sequence
from typing import Any

from storyproof.base.wording import counted, listed
from storyproof.cli.console import print_json, progress_bar, say
from storyproof.kinds.simulation.places import describe_place, name_of
from storyproof.kinds.simulation.playtest.balance import Balance, compare, ending_names
from storyproof.kinds.simulation.playtest.bot_pool import play_bots
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.simulation.reports import ReportWriter
from storyproof.kinds.simulation.rulebook import Rulebook
from storyproof.kinds.simulation.schema import GOALS, NEEDS
from storyproof.model.content import Content

BOT_STYLES = tuple(STYLES)
_MOST_LISTED, _CHARTED_WEEKS = 12, 7


def autoplay_simulation(
    games: Sequence[tuple[str, Content]], runs: int, seed: str, styles: Sequence[str], as_json: bool
) -> None:
    """`games` is one, or two to compare, each with what to call it."""
    with progress_bar() as progress:
        results = [play_bots(content, runs, seed, styles or BOT_STYLES, progress) for _, content in games]
    if as_json:
        first, *others = (
            balance.as_json(content) for balance, (_, content) in zip(results, games, strict=True)
        )
        if others:
            first |= {"against": others[0], "comparison": [figure._asdict() for figure in compare(*results)]}
        print_json(first)
        return
    if len(games) == 1:
        _say_figures(games[0][1], results[0])
    else:
        _say_comparison(games, results)
    for (name, content), balance in zip(games, results, strict=True):
        _say_gaps(content, balance, f"{name}: " * (len(games) > 1))
    say(f"{counted(runs, 'game')}{' of each' * (len(games) > 1)}. This is what was seen, not a proof.")


def _say_table(rows: Sequence[Sequence[Any]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = (f"{cell:>{width}}" for cell, width in zip(rest, widths[1:], strict=True))
        say("  ".join([f"{first:{widths[0]}}", *cells]).rstrip())
    say("")


def _whole_sum(teller: ReportWriter, cents: float) -> str:
    return teller.currency.spell(round(cents / 100) * 100 if teller.currency.point else round(cents))


def _say_figures(content: Content, balance: Balance) -> None:
    tallies, teller = list(balance.styles.values()), ReportWriter(Rulebook(content))
    rows = [["", *(STYLES[style] for style in balance.styles)]]
    for key, name in ending_names(content).items():
        rows.append([name, *(f"{tally.endings[key] / tally.runs:.0%}" for tally in tallies)])
    for key in sorted(content[GOALS]):
        shares = (f"{tally.goals_met[key] / tally.runs:.0%}" for tally in tallies)
        rows.append([f"Ever met: {name_of(content, GOALS.name, key)}", *shares])
    worths = [tally.means("worth") for tally in tallies]
    for week in sorted(
        {max(balance.weeks * step // _CHARTED_WEEKS, 1) for step in range(1, _CHARTED_WEEKS + 1)}
    ):
        sums = (_whole_sum(teller, worth[week - 1]) if week <= len(worth) else "–" for worth in worths)
        rows.append([f"Mean worth after week {week}", *sums])
    _say_table(rows)


def _say_comparison(games: Sequence[tuple[str, Content]], results: Sequence[Balance]) -> None:
    tellers = [ReportWriter(Rulebook(content)) for _, content in games]
    titles = {"won": "won", "weeks": "weeks lasted", "worth": "mean worth"}
    rows = [["", *(name for name, _ in games)]]
    for style, figure, *values in compare(*results):
        title = titles.get(figure) or f"mean {name_of(games[0][1], NEEDS.name, figure.removeprefix('var.'))}"
        cells = (
            _whole_sum(teller, value)
            if figure == "worth"
            else format(value, ".0%" if figure == "won" else ".0f")
            for teller, value in zip(tellers, values, strict=True)
        )
        rows.append([f"{STYLES[style]}: {title}", *cells])
    _say_table(rows)


def _say_gaps(content: Content, balance: Balance, prefix: str) -> None:
    unmet = [name_of(content, GOALS.name, key) for key in balance.goals_never_met(content)]
    unseen = [describe_place(content, place) for place in balance.never_seen(content)]
    for title, names in (("Goals never met", unmet), ("Never seen", unseen)):
        if names:
            say(f"{prefix}{title}: {listed(names, 'and', _MOST_LISTED)}.")
