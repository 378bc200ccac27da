"""The name, icon and first field of each kind of step."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QIcon

from storyproof.model.records import Path
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon


@dataclass(frozen=True)
class StepStyle:
    noun: str
    # Its entry in the menu that adds a step, with the letter that picks it.
    offer: str
    icon_name: str
    color: QColor
    # Where the cursor goes in a new one.
    first_field: Path

    @property
    def icon(self) -> QIcon:
        return icon(self.icon_name, self.color)


STEP_STYLES = {
    "line": StepStyle("line", "&Line", "text", theme.MUTED, ("text_key",)),
    "effects": StepStyle("effects", "&Effects", "lightning-bolt", theme.WARNING, ("effects",)),
    "if": StepStyle("if", "&If and otherwise", "source-branch", theme.TEAL, ("arms", 0, "when")),
    "choices": StepStyle(
        "choices", "&Choices that rejoin", "directions-fork", theme.ACCENT, ("choices", 0, "label_key")
    ),
    "ask": StepStyle(
        "question", "&Question with a typed answer", "form-textbox", theme.ACCENT, ("text_key",)
    ),
    "pool": StepStyle("pool", "&Pool to pick from by chance", "dice-5-outline", theme.LOOP, ("entries", 0)),
    "call": StepStyle("call", "C&all a node and come back", "swap-horizontal", theme.GOOD, ("goto",)),
    "go": StepStyle("jump", "&Jump to a node", "arrow-right-thin", theme.GOOD, ("goto",)),
    "return": StepStyle("return", "&Return to the caller", "keyboard-return", theme.GOOD, ()),
    "command": StepStyle("command", "Co&mmand for the game", "console-line", theme.WARNING, ("command",)),
}
# The noun and the first field of the parts in each field that holds some.
PART_STYLES: dict[str | int, tuple[str, Path]] = {
    "arms": ("condition", ("when",)),
    "choices": ("choice", ("label_key",)),
    "entries": ("entry", ()),
}
