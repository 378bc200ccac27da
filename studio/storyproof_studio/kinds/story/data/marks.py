"""What players may see of a variable or a named value."""

from storyproof.kinds.story.edits.declarations import set_visible
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.pick_fields import TickField
from storyproof_studio.forms.text_fields import TextField
from storyproof_studio.records.page import NAMES
from storyproof_studio.widgets import theme


class ShowingFields(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        listed = TickField(
            anchor.at("visible"),
            "Listed in the stats",
            "Players see it beside the story, and texts can print it.",
            lambda content, place, on: set_visible(content, place.key, bool(on)),
        )
        self.add_labelled("", listed, NAMES)
        self._label = self.add_labelled("Listed as", TextField(anchor.at("label_key"), "Label"), NAMES)
        tip = "A text can print it by its name in braces. Otherwise its value stays hidden."
        self._printable = TickField(anchor.at("printable"), "Can be printed", tip)
        self.add_labelled("", self._printable, NAMES)

    def refresh(self, origin: object = None) -> None:
        variable = self.anchor.value
        self._label.setVisible(bool(variable.visible or variable.label_key))
        super().refresh(origin)
        self._printable.setEnabled(not variable.visible)
        self._printable.tick.setChecked(bool(variable.visible or variable.printable))


def value_label_field(value: Anchor, name: str) -> TextField:
    """The field for what players read in place of the value that stands at the anchor."""
    anchor = Anchor(value.document, lambda: value.place.entry.at("value_keys", value.value or ""))
    return TextField(anchor, name, "What players read")
