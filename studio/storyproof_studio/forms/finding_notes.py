"""The errors that the checks found at a place, shown under its field."""

from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import column, label

_MOST_NOTES = 2


class FindingNotes(Field):
    """Until the checker has caught up with an edit, what was said of the same place stays."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self._words = label(role="error", font=theme.ui_font(0.92))
        self.setLayout(column(self._words))
        self._place = anchor.place
        self.hide()
        anchor.document.checker.changed.connect(self.refresh)

    def refresh(self, origin: object = None) -> None:
        checker, place = self.anchor.document.checker, self.anchor.place
        if checker.is_current or place != self._place:
            errors = [
                finding.message
                for finding in checker.findings
                if finding.severity == "error" and place.contains(finding.place)
            ]
            self._place = place
            self._words.setText("\n".join(errors[:_MOST_NOTES]))
            self.setVisible(bool(errors))

    def find_field(self, place: object) -> None:
        """A finding leads to the field above, where it can be mended."""
