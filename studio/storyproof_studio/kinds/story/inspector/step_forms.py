"""The inspector's row for each kind of step, and for each kind of part."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from storyproof.kinds.story.edits import step_fields
from storyproof.kinds.story.edits.step_places import PART_FIELDS, end_of
from storyproof.kinds.story.schema import (
    COMMANDS,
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
    PoolEntry,
    PoolStep,
    ReturnStep,
)
from storyproof.model.content import Place
from storyproof_studio.forms.binding import Anchor, Field, labelled
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.pick_fields import Option, PickField
from storyproof_studio.forms.text_fields import NameField, NumberField
from storyproof_studio.kinds.story.inspector import step_actions, step_menus
from storyproof_studio.kinds.story.inspector.cards import CHOICE_EXTRAS, CHOICE_SWITCHES
from storyproof_studio.kinds.story.inspector.effects_field import EffectsField
from storyproof_studio.kinds.story.inspector.extras import Extra, quiet
from storyproof_studio.kinds.story.inspector.line_field import LineField
from storyproof_studio.kinds.story.inspector.scene_fields import (
    AnswerField,
    ArgumentFields,
    speaker_field,
    tags_field,
)
from storyproof_studio.kinds.story.inspector.step_lists import ItemRows, RowBuilder
from storyproof_studio.kinds.story.inspector.step_row import GUTTER, StepRow, keyword, on_enter
from storyproof_studio.kinds.story.inspector.step_styles import STEP_STYLES
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField, offer_insertions
from storyproof_studio.kinds.story.node_field import TargetField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, chip, glyph, icon_button, row


def _mark(kind: str) -> QWidget:
    return glyph(STEP_STYLES[kind].icon_name, STEP_STYLES[kind].color, 16)


class LineRow(StepRow):
    extras = (
        Extra("Show if", "when", ConditionField, "The line is shown only when this holds."),
        Extra("Tags", "tags", tags_field, "Marks for the game that shows this story."),
    )
    switches: ClassVar = {"runs_on": "Runs on from the line before"}

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self._speaker: NameField | None = None
        self._words = LineField(anchor.at("text_key"))
        mark = icon_button("account-outline", "Who says this", partial(self.open_field, "speaker"))
        mark.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.add_heading(mark, None, self._words)

    def refresh(self, origin: object = None) -> None:
        if self.anchor.value.speaker or self._speaker:
            speaker = self._speaker_field()
            speaker.setVisible(bool(self.anchor.value.speaker) or speaker.box.hasFocus())
        super().refresh(origin)

    def find_field(self, place: Place) -> Field | None:
        if place != self.anchor.place.at("speaker"):
            return super().find_field(place)
        speaker = self._speaker_field()
        speaker.refresh()
        speaker.show()
        return speaker

    def fill_menu(self, menu: QMenu) -> None:
        offer_insertions(self._words.box, menu.addMenu("Insert"))
        step_menus.offer(menu, "&Speaker…", partial(self.open_field, "speaker"))
        super().fill_menu(menu)

    def _speaker_field(self) -> NameField:
        if self._speaker is None:
            self._speaker = self.bind(quiet(speaker_field(self.anchor.at("speaker"), "Speaker")))
            self._speaker.box.setFont(theme.ui_font(0.92, bold=True))
            self._speaker.box.document().setDocumentMargin(2)
            self._speaker.column.setContentsMargins(GUTTER + 2, 0, self.opener.sizeHint().width(), 0)
            on_enter(self._speaker, self._leave_speaker)
            self.box.insertWidget(0, self._speaker)
        return self._speaker

    def _leave_speaker(self) -> None:
        self.take_focus()
        self.refresh()


class EffectsRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        effects = quiet(EffectsField(anchor.at("effects"), "Effects", required=True))
        on_enter(effects, self.go_on)
        self.add_heading(_mark("effects"), None, effects)


class JumpRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self.add_heading(_mark("go"), keyword("Jump to"), quiet(TargetField(anchor.at("goto"), "Jump to")))


class ReturnRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self.add_heading(_mark("return"), keyword("Return to the caller"))


class CallRow(StepRow):
    extras = (
        Extra("With", "effects", EffectsField, "The arguments: a value for each of the node's parameters."),
    )

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        target = quiet(TargetField(anchor.at("goto"), "Call", step_fields.set_callee))
        self.add_heading(_mark("call"), keyword("Call"), target)
        self._fill = chip("Fill in its arguments", self._fill_arguments, icon_name="auto-fix")
        self.details.addWidget(self._fill)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        # Half-typed arguments cannot be read, and would make the button flicker.
        if not isinstance(origin, EffectsField):
            self._fill.setVisible(bool(step_fields.missing_arguments(self.anchor.content, self.anchor.place)))

    def _fill_arguments(self) -> None:
        self.document.edit("Fill in arguments", step_fields.fill_arguments, self.anchor.place)
        self.open_field("effects")


class QuestionRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        prompt = StoryTextField(anchor.at("text_key"), "Question", "What the player is asked")
        self.add_heading(_mark("ask"), keyword("Ask"), prompt)
        answer = self.bind(quiet(AnswerField(anchor.at("var"), "Keep in")))
        self.details.addWidget(
            labelled("Keep in", answer, tip="The variable that keeps what the player types.")
        )
        on_enter(prompt, answer.take_focus)


class CommandRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        command = PickField(anchor.at("command"), "Command", self._commands, step_fields.set_command)
        self.add_heading(_mark("command"), keyword("Command"), command)
        self.details.addWidget(self.bind(ArgumentFields(anchor)))
        self._declare = chip(
            "Declare a command", self._declare_command, "Name it and its parameters in Data."
        )
        self.details.addWidget(self._declare)

    def _declare_command(self) -> None:
        self.document.edit("Add command", step_fields.set_new_command, self.anchor.place.at("command"))
        self.document.selection.reveal(COMMANDS.place(self.anchor.value.command))

    def _commands(self) -> list[Option]:
        unpicked: list[Option] = [] if self.anchor.value.command else [("", "Pick one")]
        return unpicked + [(name, name) for name in sorted(self.anchor.content[COMMANDS])]

    def refresh(self, origin: object = None) -> None:
        self._declare.setVisible(not self.anchor.value.command)
        super().refresh(origin)


class OtherwiseRow(StepRow):
    """Its anchor is the list of steps."""

    def __init__(self, anchor: Anchor, builder: RowBuilder, kind: str) -> None:
        super().__init__(anchor, builder)
        self.add_heading(_mark(kind), keyword("Otherwise" if kind == "if" else "If none can be picked"))
        self.add_steps(anchor, STEP_STYLES[kind].color)

    @property
    def item(self) -> Place:
        return self.anchor.place.parent

    @property
    def next_gap(self) -> Place:
        return self.anchor.place.at(0)

    def fill_menu(self, menu: QMenu) -> None:
        step_menus.offer_steps(menu.addMenu("Add a step &inside"), self.document, self.next_gap)
        step_menus.offer_removal(menu, self.document, self.anchor.place, "otherwise")


class BranchingRow(StepRow):
    """A step that has parts: an if, a group of choices or a pool."""

    kind: ClassVar[str]
    title: ClassVar[str]
    another: ClassVar[str]

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self._heading = (_mark(self.kind), keyword(self.title), self.opener)
        self.add_heading(*self._heading[:2])
        self._parts = self.add(ItemRows(anchor.at(PART_FIELDS[self.kind]), builder))
        self._otherwise: OtherwiseRow | None = None
        self._add_otherwise = chip(
            "Otherwise", lambda: step_actions.add_otherwise(self.document, anchor.place)
        )
        add = chip(self.another, self._add_part)
        self.box.addWidget(boxed(row(add, self._add_otherwise, STRETCH, spacing=0)))

    def _add_part(self) -> None:
        step_actions.add_part(self.document, end_of(self.anchor.content, self._parts.anchor.place))

    def refresh(self, origin: object = None) -> None:
        has_otherwise = getattr(self.anchor.value, "otherwise", None) is not None
        if has_otherwise and self._otherwise is None:
            self._otherwise = self.bind(OtherwiseRow(self.anchor.at("otherwise"), self.builder, self.kind))
            self.box.insertWidget(self.box.count() - 1, self._otherwise)
        super().refresh(origin)
        if self._otherwise:
            self._otherwise.setVisible(has_otherwise)
        self._add_otherwise.setVisible(self.kind != "choices" and not has_otherwise)

    def take_focus(self) -> None:
        if self._parts.rows:
            self._parts.take_focus()
        else:
            super().take_focus()


class IfRow(BranchingRow):
    kind, title, another = "if", "If", "Else if"

    def refresh(self, origin: object = None) -> None:
        # The first condition stands in for the heading.
        for widget in self._heading:
            widget.setVisible(not self.anchor.value.arms)
        super().refresh(origin)


class ChoicesRow(BranchingRow):
    kind, title, another = "choices", "The player chooses", "Choice"


class PoolRow(BranchingRow):
    kind, title, another = "pool", "One of these, by chance", "Entry"
    switches: ClassVar = {"no_repeat": "Never the same twice running"}


class ArmRow(StepRow):
    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self._keyword = keyword("If")
        condition = quiet(ConditionField(anchor.at("when"), "Condition", required=True))
        on_enter(condition, self.go_on)
        self.add_heading(_mark("if"), self._keyword, condition)
        self.add_steps(anchor.at("steps"), STEP_STYLES["if"].color)

    @property
    def item(self) -> Place:
        """The first condition stands for its whole step."""
        place = self.anchor.place
        return place if place.path[-1] else place.parent.parent

    def refresh(self, origin: object = None) -> None:
        self._keyword.setText("Else if" if self.anchor.place.path[-1] else "If")
        super().refresh(origin)

    def fill_menu(self, menu: QMenu) -> None:
        if self.item != self.anchor.place:
            step_menus.offer_part_edits(menu.addMenu("This &condition"), self.document, self.anchor.place)
        super().fill_menu(menu)


class InnerChoiceRow(StepRow):
    extras = CHOICE_EXTRAS
    switches: ClassVar = {**CHOICE_SWITCHES, "stay": "Comes back to these choices"}

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        words = StoryTextField(anchor.at("label_key"), "Inner choice", "What the player clicks")
        words.box.setFont(theme.ui_font(bold=True))
        on_enter(words, self.go_on)
        self.add_heading(glyph("chevron-right", STEP_STYLES["choices"].color, 16), None, words)
        self.add_steps(anchor.at("steps"), STEP_STYLES["choices"].color)


class EntryRow(StepRow):
    extras = (
        Extra("Only if", "when", ConditionField, "It can be picked only while this holds."),
        Extra(
            "Priority",
            "priority",
            lambda anchor, name: NumberField(anchor, name, "0"),
            "Of the entries that can be picked, only those of the highest priority take part.",
        ),
        Extra(
            "Weight",
            "weight",
            lambda anchor, name: NumberField(anchor, name, "1"),
            "An entry with a greater weight is more likely.",
        ),
    )
    switches: ClassVar = {"once": "Only once"}

    def __init__(self, anchor: Anchor, builder: RowBuilder) -> None:
        super().__init__(anchor, builder)
        self._keyword = keyword("")
        self.add_heading(glyph("circle-medium", STEP_STYLES["pool"].color, 16), self._keyword)
        self._steps = self.add_steps(anchor.at("steps"), STEP_STYLES["pool"].color)

    def refresh(self, origin: object = None) -> None:
        self._keyword.setText(f"Entry {int(self.anchor.place.path[-1]) + 1}")
        super().refresh(origin)

    def take_focus(self) -> None:
        self._steps.take_focus()


_ROWS: dict[type, Callable[[Anchor, RowBuilder], StepRow]] = {
    LineStep: LineRow,
    EffectsStep: EffectsRow,
    IfStep: IfRow,
    ChoicesStep: ChoicesRow,
    CallStep: CallRow,
    GoStep: JumpRow,
    ReturnStep: ReturnRow,
    AskStep: QuestionRow,
    CommandStep: CommandRow,
    PoolStep: PoolRow,
    Arm: ArmRow,
    InnerChoice: InnerChoiceRow,
    PoolEntry: EntryRow,
}


def step_row(anchor: Anchor, builder: RowBuilder) -> Field:
    return _ROWS[type(anchor.value)](anchor, builder)
