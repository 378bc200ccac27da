from PySide6.QtWidgets import QTabWidget

from storyproof.kinds.story.schema import MAX_SETTLE_GUARD, STORY
from storyproof.model.content import Place
from storyproof.model.envelope import ENVELOPE
from storyproof.narrative.program import SETTLE_GUARD
from storyproof_studio.document.document import Change, Document
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.form import Form
from storyproof_studio.forms.text_fields import NumberField
from storyproof_studio.kinds.story.data import (
    achievements,
    cast,
    commands,
    named_values,
    phrases,
    tags,
    variables,
)
from storyproof_studio.kinds.story.data.parts import Caption
from storyproof_studio.kinds.story.node_field import TargetField
from storyproof_studio.records.details import details_form
from storyproof_studio.records.engine_lines import is_reworded_at
from storyproof_studio.records.page import RecordPage
from storyproof_studio.widgets import theme

_PAGES = (variables, named_values, achievements, cast, phrases, tags, commands)
_GUARD_NOTE = (
    "A move is refused if this many follow it with no choice, which stops an endless loop. "
    f"It can be up to {MAX_SETTLE_GUARD:,}."
)


def _details_form(anchor: Anchor) -> Field:
    start = TargetField(anchor.elsewhere(STORY.place("", "start_node_id")), "Start")
    guard = Group(anchor.elsewhere(STORY.place("", "settle_guard")), spacing=0)
    guard.add(NumberField(guard.anchor, "Settle guard", str(SETTLE_GUARD)))
    guard.add(Caption(guard.anchor, lambda: _GUARD_NOTE))
    return details_form(STORY.place(), anchor, [("Starts at", start), ("Settle guard", guard)])


class DataEditor(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.pages: dict[str, RecordPage] = {}
        for collection in (page.COLLECTION for page in _PAGES):
            self.pages[collection.noun] = RecordPage(document, collection)
            self.addTab(self.pages[collection.noun], collection.title)
        self.details = Form(document, ENVELOPE.place(), _details_form, theme.WIDE)
        self.addTab(self.details, "Details")
        self.currentChanged.connect(lambda: self._show_details())
        document.changed.connect(self._document_changed)

    def reveal(self, place: Place) -> None:
        page = next((page for page in self.pages.values() if page.reveal(place)), None)
        if page or place.table in (ENVELOPE.name, STORY.name) or is_reworded_at(place):
            self.setCurrentWidget(page or self.details)
            (page.form if page else self.details).focus_on(place)

    def _document_changed(self, change: Change) -> None:
        self._show_details(change.origin)

    def _show_details(self, origin: object = None) -> None:
        if self.currentWidget() is self.details:
            self.details.show_place(ENVELOPE.place(), origin)
