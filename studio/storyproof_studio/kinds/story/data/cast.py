from collections.abc import Callable
from functools import partial

from storyproof.base.wording import quoted
from storyproof.kinds.story.edits.declarations import (
    NEW_CHARACTER,
    add_character,
    adopt_character_name,
    merge_characters,
)
from storyproof.kinds.story.edits.renames import rename_character
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST
from storyproof.model.content import Content
from storyproof_studio.forms.binding import Anchor, Group, labelled
from storyproof_studio.forms.text_fields import TextField
from storyproof_studio.kinds.story.data.parts import key_field
from storyproof_studio.kinds.story.data.uses import UseList
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, menu_chip, row, tooltip
from storyproof_studio.widgets.icons import icon

_HOW = "To give someone a line, name them as its speaker."


class CharacterForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        name = TextField(anchor.at("name_key"), "Character name")
        # The character whose name is being typed.
        self._named: str | None = None
        name.box.edited.connect(self._note_typing)
        name.box.finished.connect(self._adopt_name)
        anchor.document.commit_requested.connect(self._adopt_name)
        self.add_labelled("Name", name, NAMES)
        tip = "The id that goes with each of their lines. Changing it updates them all."
        self.add_labelled("Known as", key_field(anchor, "Character id", rename_character), NAMES, tip)
        merge = menu_chip("Merge into…", self._others)
        merge.setIcon(icon("call-merge", theme.ACCENT))
        merge.setToolTip(tooltip("Gives all their lines to another character, and removes this one."))
        self._merging = labelled("", boxed(row(merge, STRETCH)), NAMES)
        self.box.addWidget(self._merging)
        self.add(UseList(anchor, f"They have no lines yet. {_HOW}", "They speak {count}."))

    def refresh(self, origin: object = None) -> None:
        self._merging.setVisible(len(self.anchor.content[CAST]) > 1)
        super().refresh(origin)

    def _note_typing(self) -> None:
        self._named = self.anchor.place.key

    def _adopt_name(self) -> None:
        named, self._named = self._named, None
        if named is not None:
            self.anchor.document.edit("Name character", adopt_character_name, named)

    def _others(self) -> list[tuple[str, Callable[[], object]]]:
        self.anchor.document.commit_requested.emit()
        others = (item for item in _list_cast(self.anchor.content) if item.place != self.anchor.place)
        return [(f"{item.words} ({item.place.key})", partial(self._merge, item.place.key)) for item in others]

    def _merge(self, kept: str) -> None:
        document, gone = self.anchor.document, self.anchor.place.key
        giver, taker = (quoted(character_name(document.content, key)) for key in (gone, kept))
        if document.edit("Merge characters", merge_characters, gone, kept):
            document.selection.reveal(CAST.place(kept))
            document.notified.emit(f"{taker} now has the lines of {giver}.")


def _list_cast(content: Content) -> list[RecordItem]:
    return [
        RecordItem(CAST.place(key), character_name(content, key), "account-outline")
        for key in sorted(content[CAST])
    ]


COLLECTION = Collection(
    "Cast",
    "character",
    "account-multiple-outline",
    f"The cast are the people who speak. {_HOW}",
    _list_cast,
    lambda content: add_character(content, NEW_CHARACTER),
    CharacterForm,
    example="Okoro: Sit down.",
)
