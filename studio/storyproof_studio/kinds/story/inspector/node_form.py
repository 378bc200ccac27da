"""The form of one node. Prose comes first."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QMenu

from storyproof.base.wording import counted, listed
from storyproof.kinds.story.edits import links
from storyproof.kinds.story.edits.nodes import change_kind, mark_loop
from storyproof.kinds.story.edits.renames import rename_ending, rename_node
from storyproof.kinds.story.schema import NODES, ChoiceNode, Node, ways
from storyproof.model.content import Content
from storyproof.model.editor_state import NOTES, node_title
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.finding_notes import FindingNotes
from storyproof_studio.forms.pick_fields import PickField, TickField
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector.cards import (
    ChoiceCard,
    OutcomeCard,
    case_card,
    onward_card,
    passage_card,
)
from storyproof_studio.kinds.story.inspector.effects_field import EffectsField
from storyproof_studio.kinds.story.inspector.extras import Extra, Extras, offer_switches
from storyproof_studio.kinds.story.inspector.labels import NodeLabels
from storyproof_studio.kinds.story.inspector.prose import ProseField
from storyproof_studio.kinds.story.inspector.scene_fields import OffersField, ParametersField
from storyproof_studio.kinds.story.inspector.step_menus import offer, pop_up
from storyproof_studio.kinds.story.inspector.step_row import add_step_chip
from storyproof_studio.kinds.story.inspector.steps_section import StepsSection
from storyproof_studio.kinds.story.inspector.unconverted import Unconverted
from storyproof_studio.kinds.story.node_styles import NODE_STYLES, OUTCOME_TITLES
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, column, heading, icon_button, label, row

_PROSE_HINT = "What does the player read here?\nType [[Open the door->cellar]] to add a choice."
_PROSE_LINES = 6
_ON_ENTER = Extra("On entry", "on_enter", EffectsField, "What changes each time the player enters this node.")
_PARAMETERS = Extra(
    "Parameters",
    "parameters",
    ParametersField,
    "The variables that each call of this node sets.",
    has_chip=False,
)
_OFFERS = Extra("Also offers", "offers", OffersField, "The choices of these nodes follow this node's own.")
_ENTRY = "The game can start here"


class NodeForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.prose = self.bind(ProseField(anchor.at("text_key"), "Text", _PROSE_HINT, _PROSE_LINES))
        self.title = self.add(
            NameField(
                anchor.at("id"),
                "Node name",
                lambda content, place, title: rename_node(content, place.key, title),
                lambda content, place: node_title(content, place.key),
            )
        )
        self.title.box.setProperty("role", "title")
        self.title.box.setFont(theme.ui_font(1.35, bold=True))
        self.title.box.confirmed.connect(self._start_writing)
        self.box.addWidget(self.prose)
        self.add(FindingNotes(self.prose.anchor))
        self._passages = self.add(Rows(anchor.at("passages"), passage_card))
        tip = "Text that follows, which can have a speaker or be shown only sometimes."
        self._extras = self.add(Extras(anchor, _PARAMETERS, _ON_ENTER))
        # A node with steps has one list, with buttons of its own.
        self._starters = chip("Passage", self._add_passage, tip), add_step_chip(anchor.at("steps"))
        for index, button in enumerate(self._starters):
            self._extras.buttons.insertWidget(index, button)
        more = icon_button("dots-vertical", "More for this node", lambda: pop_up(more, self._fill_menu))
        self._extras.buttons.addWidget(more)
        tip = "The game that shows this story may start a conversation at this node."
        self._entry = self.add(TickField(anchor.at("entry"), _ENTRY, tip))
        self._steps: StepsSection | None = None

        self.kind = self.bind(
            PickField(
                anchor.at("kind"),
                "Kind of node",
                lambda: [(kind, look.title) for kind, look in NODE_STYLES.items()],
                lambda content, place, kind: change_kind_with_notice(
                    anchor.document_as(StoryDocument), content, place.key, kind
                ),
                icon_of=lambda kind: NODE_STYLES[kind].icon,
            )
        )
        self.kind.combo.setMinimumContentsLength(15)
        self._steps_slot = column()
        self.box.addLayout(self._steps_slot)
        self.box.addSpacing(theme.TIGHT)
        self.box.addLayout(row(heading("What happens next"), STRETCH, self.kind))
        self._sections: dict[str, Field] = {}
        self._section_index = self.box.count()
        self._section: Field | None = None
        labels = NodeLabels(Anchor(anchor.document, lambda: NOTES.place(anchor.place.key)))
        note = Anchor(anchor.document, lambda: NOTES.place(anchor.place.key, "intended_loop"))
        self._loop = self.add(
            TickField(
                note,
                "Coming back here is intended",
                edit=lambda content, place, on: mark_loop(content, place.key, bool(on)),
            )
        )
        self.add(Unconverted(labels.anchor.at("unconverted")))
        self.add(labels)

    def refresh(self, origin: object = None) -> None:
        kind = self.anchor.value.kind
        if kind not in self._sections:
            self._sections[kind] = _SECTIONS[kind](self.anchor)
            self.box.insertWidget(self._section_index, self._sections[kind])
        if self._section is not self._sections[kind]:
            if self._section:
                self._section.hide()
                self.fields.remove(self._section)
            self._section = self.bind(self._sections[kind])
            self._section.show()
        self._loop.setVisible(bool(self._loop.anchor.value))
        self._entry.setVisible(bool(self.anchor.value.entry))
        self._show_steps(bool(self.anchor.value.steps))
        super().refresh(origin)

    def _show_steps(self, has_steps: bool) -> None:
        """The section is made for the first node that has steps, and costs the other nodes nothing."""
        if has_steps == (self._steps in self.fields):
            return
        if self._steps is None:
            self._steps = StepsSection(self.anchor)
            self._steps_slot.addWidget(self._steps)
        if has_steps:
            self.bind(self._steps)
        else:
            self.fields.remove(self._steps)
            if (focused := QApplication.focusWidget()) and self._steps.isAncestorOf(focused):
                self.prose.take_focus()
        self._steps.setVisible(has_steps)
        self.prose.box.set_least_lines(2 if has_steps else _PROSE_LINES)
        for button in self._starters:
            button.setVisible(not has_steps)

    def _fill_menu(self, menu: QMenu) -> None:
        offer(menu, "Parameters…", lambda: self._extras.ask_for(_PARAMETERS))
        offer_switches(menu, self.anchor, {"entry": _ENTRY})

    def _start_writing(self) -> None:
        if not self.title.problem.text():
            self.prose.take_focus()

    def _add_passage(self) -> None:
        self.anchor.document.edit("Add passage", links.add_passage, self.anchor.place.key)
        self._passages.focus_last()


def change_kind_with_notice(document: StoryDocument, content: Content, node_id: str, kind: str) -> Patch:
    """Changes a node's kind, and tells the writer what the new kind cannot hold."""
    patch = change_kind(content, node_id, kind)
    for entry in patch.within(NODES):
        if losses := _losses(entry.before, entry.after):
            document.notified.emit(f"That removed {listed(losses, 'and')}. Undo brings them back.")
    return patch


def _losses(old: Node, new: Node) -> list[str]:
    before, after = ([way for way in ways(node) if way.goto] for node in (old, new))
    losses = [counted(len(before) - len(after), "link")] if len(before) > len(after) else []
    if type(old) is ChoiceNode and type(new) is not ChoiceNode:
        if before and not losses:
            losses.append("the words of its choices")
        if calls := sum(bool(choice.call) for choice in old.choices):
            losses.append(f"“Comes back here” from {counted(calls, 'choice')}")
        if old.offers:
            losses.append(f"{counted(len(old.offers), 'node')} under “Also offers”")
    return losses


def _list_section(
    anchor: Anchor, field: str, noun: str, make_card: Callable[[Anchor], Field], *extras: Extra
) -> Group:
    section = Group(anchor)
    rows = section.add(Rows(anchor.at(field), make_card))

    def add() -> None:
        anchor.document.edit(f"Add {noun}", links.add_way, anchor.place.key)
        rows.focus_last()

    section.add(Extras(anchor, *extras)).buttons.insertWidget(0, chip(f"Add {noun}", add))
    return section


def _branch_section(anchor: Anchor) -> Field:
    section = _list_section(anchor, "cases", "case", case_card)
    section.box.addWidget(heading("Otherwise"))
    section.add(onward_card(anchor.at("otherwise")))
    return section


def _ending_section(anchor: Anchor) -> Field:
    card = Group(anchor, card=True)
    outcomes = list(OUTCOME_TITLES.items())
    card.add_labelled("It is", PickField(anchor.at("outcome"), "Outcome", lambda: outcomes, absent="neutral"))
    name = NameField(
        anchor.at("ending_id"),
        "Ending name",
        lambda content, place, new: rename_ending(content, place.key, new),
    )
    name.box.setFont(theme.code_font())
    card.add_labelled("Known as", name, tip="The name that conditions use, as in: ending == escape")
    return card


def _return_section(anchor: Anchor) -> Field:
    card = Group(anchor, card=True)
    card.box.addWidget(label("The story goes back to where this node was called from.", "muted"))
    return card


_SECTIONS: dict[str, Callable[[Anchor], Field]] = {
    "choice": lambda anchor: _list_section(anchor, "choices", "choice", ChoiceCard, _OFFERS),
    "auto": onward_card,
    "random": lambda anchor: _list_section(anchor, "transitions", "outcome", OutcomeCard),
    "branch": _branch_section,
    "ending": _ending_section,
    "return": _return_section,
}
