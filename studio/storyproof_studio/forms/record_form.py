"""The form of a record whose id follows its name."""

from storyproof.editing.record_operations import operations_of
from storyproof.text.names import word_slug
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.forms.text_fields import NameField, TextField
from storyproof_studio.widgets import theme


class NamedRecordForm(RecordForm):
    def __init__(self, table: str, anchor: Anchor) -> None:
        self._operations = operations = operations_of(anchor.content)
        super().__init__(anchor, operations.tables[table].record)
        self._noun, self._follows_name = operations.tables[table].noun, False
        if isinstance(name := self.by_name.get("name_key"), TextField):
            name.box.entered.connect(lambda: self._note_name(name))
            name.box.finished.connect(lambda: self._follow_name(name))
        handle = NameField(anchor, "Id", operations.rename_record, read=lambda _, place: place.key)
        handle.box.setFont(theme.code_font())
        self.add_labelled(
            "Known as", handle, self.names_width, "What conditions call it. Changing it updates every use."
        )

    def _note_name(self, name: TextField) -> None:
        self._follows_name = self.anchor.place.key.rstrip("_0123456789") == word_slug(
            name.box.text(), self._noun
        ).rstrip("_0123456789")
        self._name_before = name.box.text()

    def _follow_name(self, name: TextField) -> None:
        """An id that was made from the name goes on following it."""
        text = name.stored_text()
        if (
            self._follows_name
            and self.anchor.value is not None
            and text.strip()
            and text != self._name_before
        ):
            self._name_before = text
            self.anchor.document.edit("Rename", self._operations.rename_record, self.anchor.place, text)
