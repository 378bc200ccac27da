from PySide6.QtWidgets import QTabWidget

from storyproof.kinds.story.schema import STORY
from storyproof.model.content import Place
from storyproof.model.envelope import ENVELOPE
from storyproof_studio.document.document import Change, Document
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.form import Form
from storyproof_studio.kinds.story.data import achievements, cast, variables
from storyproof_studio.kinds.story.node_field import TargetField
from storyproof_studio.records.details import details_form
from storyproof_studio.records.engine_lines import is_reworded_at
from storyproof_studio.records.page import RecordPage
from storyproof_studio.widgets import theme


def _details_form(anchor: Anchor) -> Field:
    start = TargetField(anchor.elsewhere(STORY.place("", "start_node_id")), "Start")
    return details_form(STORY.place(), anchor, [("Starts at", start)])


class DataEditor(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.pages: dict[str, RecordPage] = {}
        for collection in (variables.COLLECTION, achievements.COLLECTION, cast.COLLECTION):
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
