"""The form of one of a world's or a simulation's records, for the Data view and the inspector."""

from storyproof.base.wording import listed
from storyproof.editing.record_operations import operations_of
from storyproof.kinds.world.places import describe_place
from storyproof.text.names import word_slug
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.schema import RecordForm
from storyproof_studio.forms.text_fields import NameField, TextField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label


class NamedRecordForm(RecordForm):
    def __init__(self, table: str, anchor: Anchor) -> None:
        self._shelf = shelf = operations_of(anchor.content)
        super().__init__(anchor, shelf.tables[table].record)
        self._noun, self._follows_name = shelf.tables[table].noun, False
        if isinstance(name := self.by_name.get("name_key"), TextField):
            name.box.entered.connect(lambda: self._note_name(name))
            name.box.finished.connect(lambda: self._follow_name(name))
        handle = NameField(anchor, "Id", shelf.rename_record, read=lambda _, place: place.key)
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
            self.anchor.document.edit("Rename", self._shelf.rename_record, self.anchor.place, text)


class WorldRecordForm(NamedRecordForm):
    def __init__(self, table: str, anchor: Anchor) -> None:
        super().__init__(table, anchor)
        self._uses = label(role="muted")
        self.box.addWidget(self._uses)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        if origin is None:
            content = self.anchor.content
            users = [
                describe_place(content, each) for each in self._shelf.users_of(content, self.anchor.place)
            ]
            self._uses.setText(f"Used by {listed(users, 'and', most=5)}." if users else "")
