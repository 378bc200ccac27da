"""A scene's steps in the focus mode: its words can be edited, and its logic is a quiet aside."""

from typing import assert_never

from PySide6.QtGui import QColor

from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.edits.step_places import PART_FIELDS
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import (
    NODES,
    Arm,
    AskStep,
    CallStep,
    ChoicesStep,
    CommandStep,
    EffectsStep,
    GoStep,
    IfStep,
    InnerChoice,
    LineStep,
    Passage,
    PoolEntry,
    PoolStep,
    ReturnStep,
    Step,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.kinds.story.inspector import step_actions
from storyproof_studio.kinds.story.inspector.line_field import LineField
from storyproof_studio.kinds.story.inspector.step_lists import Indented, ItemRows, RowBuilder
from storyproof_studio.kinds.story.inspector.step_styles import STEP_STYLES
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label, row

_PART_COLORS: dict[type, QColor] = {
    Arm: STEP_STYLES["if"].color,
    InnerChoice: STEP_STYLES["choices"].color,
    PoolEntry: STEP_STYLES["pool"].color,
}


class PageSteps(Group):
    """Its anchor is the node."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.builder = RowBuilder(self, _PageRow)
        self._rows = self.add(ItemRows(anchor.at("steps"), self.builder))

    def refresh(self, origin: object = None) -> None:
        self.builder.begin()
        super().refresh(origin)
        self.setVisible(bool(self.anchor.value.steps))

    def find_field(self, place: Place) -> Field | None:
        return self._rows.find_field(place)


class _PageRow(Group):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, spacing=0)
        self._builder, item = builder, anchor.value
        self._aside, self._otherwise = label(role="muted"), label("Otherwise", "muted")
        for aside in (self._aside, self._otherwise):
            aside.setContentsMargins(theme.GAP, theme.TIGHT, 0, 0)
        self.box.addWidget(self._aside)
        if isinstance(item, LineStep):
            self.add(LineField(anchor.at("text_key"))).box.document().setDocumentMargin(theme.GAP)
        elif isinstance(item, AskStep):
            question = self.add(StoryTextField(anchor.at("text_key"), "Question", "What the player is asked"))
            question.box.document().setDocumentMargin(theme.GAP)
        elif isinstance(item, InnerChoice):
            words = self.bind(
                StoryTextField(anchor.at("label_key"), "Inner choice", "What the player clicks")
            )
            words.box.confirmed.connect(lambda: step_actions.enter(anchor.document, anchor.place.at("steps")))
            mark = label("›", "muted", theme.ui_font(1.5), wrap=False)
            mark.setContentsMargins(theme.GAP, 0, 0, theme.TIGHT)
            self.box.addLayout(row(mark, words, spacing=theme.TIGHT))
        elif isinstance(item, IfStep | ChoicesStep | PoolStep):
            self.add(ItemRows(anchor.at(PART_FIELDS[item.kind]), builder))
        if type(item) in _PART_COLORS:
            self._add_inner("steps", _PART_COLORS[type(item)])
        self.box.addWidget(self._otherwise)
        if isinstance(item, IfStep | PoolStep):
            self._add_inner("otherwise", STEP_STYLES[item.kind].color)

    def _add_inner(self, field: str, color: QColor) -> None:
        self.box.addWidget(Indented(color, self.bind(ItemRows(self.anchor.at(field), self._builder))))

    def refresh(self, origin: object = None) -> None:
        item = self.anchor.value
        self._aside.setText(_aside(self.anchor.content, self.anchor.place, item))
        self._aside.setVisible(bool(self._aside.text()))
        self._otherwise.setVisible(bool(getattr(item, "otherwise", None)))
        super().refresh(origin)


def speaker_aside(content: Content, line: Passage | LineStep) -> str:
    speaker = character_name(content, line.speaker) if line.speaker else ""
    return " · ".join(filter(None, (speaker, "Only sometimes" * bool(line.when))))


def _aside(content: Content, place: Place, item: Step | Arm | InnerChoice | PoolEntry) -> str:
    match item:
        case LineStep():
            return speaker_aside(content, item)
        case Arm():
            condition = print_condition(item.when, Vocabulary(content).dialect)
            return f"{'Else if' if place.path[-1] else 'If'} {condition}"
        case EffectsStep():
            return print_effects(item.effects, Vocabulary(content).dialect)
        case CallStep() | GoStep():
            title = node_title(content, item.goto) if item.goto in content[NODES] else "nowhere yet"
            return f"{'Call' if item.kind == 'call' else 'Jump to'} {title}"
        case ReturnStep():
            return "Return to the caller"
        case AskStep():
            return "The player types an answer"
        case CommandStep():
            return f"Command {item.command}"
        case PoolEntry():
            return "Or else" if place.path[-1] else "By chance"
        case IfStep() | ChoicesStep() | PoolStep() | InnerChoice():
            return ""
        case _:
            assert_never(item)
