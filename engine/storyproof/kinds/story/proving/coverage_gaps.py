"""What a project's playtests miss, and how much of that no playtest could cover."""

from typing import NamedTuple

from storyproof.base.wording import counted, listed
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.playtest.choices import choices_in
from storyproof.kinds.story.schema import NODES, ChoiceNode
from storyproof.model.content import Content, Place
from storyproof.play.suite import Suite
from storyproof.validation.report import Report


class Gap(NamedTuple):
    place: Place
    # Why no playtest can cover it. Empty unless that is proved.
    why: str = ""


class Gaps:
    def __init__(self, content: Content, suite: Suite, report: Report | None) -> None:
        self._content, report = content, report or Report([])
        unreached = set(report.proof["unreachableNodes"])
        reasons = dict.fromkeys(report.dead_places, "never available")
        reasons |= dict.fromkeys(report.refused_places, "always trips the settle guard")
        self._nodes: list[Gap] = []
        self._choices: list[Gap] = []
        nodes = content[NODES]
        # A node that only holds shared choices is covered by taking one of them.
        holders = {
            owner for node in nodes.values() if type(node) is ChoiceNode for owner in node.offers or ()
        }
        for key, node in sorted(nodes.items()):
            why = "never reached" if key in unreached else ""
            if key not in suite.nodes:
                is_shut = key in holders and all(place in reasons for place, _ in choices_in(node))
                self._nodes.append(Gap(NODES.place(key), why or "never available" * is_shut))
            self._choices += [
                Gap(place, why or reasons.get(place, ""))
                for place, _ in choices_in(node)
                if place not in suite.choices
            ]

    @property
    def verdict(self) -> str:
        """To follow the figures for coverage. Empty if nothing is proved."""
        nodes, choices = (sum(bool(gap.why) for gap in gaps) for gaps in (self._nodes, self._choices))
        if not nodes + choices:
            return ""
        if nodes + choices == len(self._nodes) + len(self._choices):
            return "The rest is proved to be out of any player's reach."
        parts = (counted(count, noun) for count, noun in ((nodes, "node"), (choices, "choice")) if count)
        return f"Proved to be out of any player's reach: {listed(parts, 'and')}."

    def lines(self, most: int) -> list[str]:
        """First what a playtest might cover. A node stands for its own choices."""
        whole = {gap.place.key for gap in self._nodes}
        gaps = [*(gap for gap in self._choices if gap.place.key not in whole), *self._nodes]
        gaps.sort(key=lambda gap: bool(gap.why))
        lines = [
            describe_place(self._content, place) + (f" ({why})" if why else "") for place, why in gaps[:most]
        ]
        return lines + ([f"and {len(gaps) - most:,} more"] if len(gaps) > most else [])
