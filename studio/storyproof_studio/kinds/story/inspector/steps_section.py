"""The Steps section of a node's form."""

from collections import defaultdict

import shiboken6

from storyproof.kinds.story.edits.steps import passages_to_steps
from storyproof.model.content import Place
from storyproof.model.findings import Finding
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.kinds.story.inspector.step_forms import step_row
from storyproof_studio.kinds.story.inspector.step_lists import RowBuilder
from storyproof_studio.kinds.story.inspector.step_row import StepList, StepRow
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, heading, row


class StepsSection(Group):
    """Its anchor is the node."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.TIGHT)
        self._builder = RowBuilder(self, step_row)
        self._builder.built = self._show_findings
        self._convert = chip(
            "Turn the passages into lines",
            lambda: anchor.document.edit("Turn passages into lines", passages_to_steps, anchor.place.key),
            icon_name="auto-fix",
        )
        self.box.addLayout(row(heading("Steps"), STRETCH, self._convert))
        self._list = self.add(StepList(anchor.at("steps"), self._builder))
        self._flagged: list[StepRow] = []
        self._shown: tuple[Place, object] | None = None
        anchor.document.checker.changed.connect(self._show_findings)
        anchor.document.proving.changed.connect(self._show_findings)

    def refresh(self, origin: object = None) -> None:
        node, place = self.anchor.value, self.anchor.place
        is_other_node = self._shown is None or self._shown[0] != place
        self._shown = place, node
        self._builder.begin()
        self._convert.setVisible(bool(node.passages))
        super().refresh(origin)
        if is_other_node:
            self._flag({})
        self._show_findings()

    def find_field(self, place: Place) -> Field | None:
        return self._list.find_field(place)

    def _show_findings(self) -> None:
        """Until the checker has caught up with an edit, each message stays with its row."""
        document, steps = self.anchor.document, self._list.anchor.place
        is_showing = (
            self._shown and self._shown[0] == self.anchor.place and self._shown[1] is self.anchor.value
        )
        if not (is_showing and document.checker.is_current):
            return
        findings = document.proving.findings() if document.proving.is_current else document.checker.findings
        own = [finding for finding in findings if steps.contains(finding.place)]
        rows = (
            {row.anchor.place: row for row in self.findChildren(StepRow) if row.isVisibleTo(self)}
            if own
            else {}
        )
        by_row: dict[StepRow, list[Finding]] = defaultdict(list)
        for finding in own:
            place = finding.place
            while place.path and place not in rows:
                place = place.parent
            if place.path:
                # An if has no heading of its own: its first condition stands for it.
                by_row[rows.get(place.at("arms", 0), rows[place])].append(finding)
        self._flag(by_row)

    def _flag(self, by_row: dict[StepRow, list[Finding]]) -> None:
        for flagged in self._flagged:
            if flagged not in by_row and shiboken6.isValid(flagged):
                flagged.show_findings(())
        for flagged, findings in by_row.items():
            flagged.show_findings(findings)
        self._flagged = list(by_row)
