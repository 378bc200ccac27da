"""The small forms for each way out of a node, and for a passage."""

from storyproof_studio.forms.binding import Anchor, Field, Group, labelled
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.text_fields import NumberField
from storyproof_studio.kinds.story.inspector.effects_field import EffectsField
from storyproof_studio.kinds.story.inspector.extras import Extra, Extras, item_menu, switch_summary
from storyproof_studio.kinds.story.inspector.prose import ProseField
from storyproof_studio.kinds.story.inspector.scene_fields import speaker_field
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField
from storyproof_studio.kinds.story.node_field import TargetField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import label, top_row

_EFFECTS = Extra("Effects", "effects", EffectsField, "What changes when the player goes this way.")
_NEEDS = Extra("Needs", "requirements", ConditionField, "Until this holds, the choice is shown but locked.")
_REASON = Extra(
    "Reason",
    "requirement_fail_key",
    lambda anchor, name: StoryTextField(anchor, name, "Why it is locked"),
    "What the player reads while the choice is locked.",
    follows="requirements",
)
_SHOW_IF = Extra(
    "Show if", "show_when", ConditionField, "Until this holds, the player does not see the choice."
)
CHOICE_EXTRAS = (_NEEDS, _REASON, _SHOW_IF, _EFFECTS)
CHOICE_SWITCHES = {"once": "Only once", "fallback": "Last resort"}
_SWITCHES = {**CHOICE_SWITCHES, "call": "Comes back here"}


def _add_target(card: Group, *extras: Extra) -> None:
    card.add_labelled("Leads to", TargetField(card.anchor.at("goto")))
    card.add(Extras(card.anchor, *extras, _EFFECTS))


class ChoiceCard(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, card=True)
        words = self.bind(StoryTextField(anchor.at("label_key"), "Choice", "What the player clicks"))
        words.box.setFont(theme.ui_font(bold=True))
        self.box.addLayout(top_row(words, item_menu(anchor, "choice", _SWITCHES)))
        self._switches = label(role="muted", font=theme.ui_font(0.92))
        _add_target(self, _NEEDS, _REASON, _SHOW_IF)
        self.box.addWidget(self._switches)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        self._switches.setText(switch_summary(self.anchor, _SWITCHES))
        self._switches.setVisible(bool(self._switches.text()))


class OutcomeCard(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, card=True)
        self._chance = label(role="muted", wrap=False)
        self._chance.setContentsMargins(theme.GAP, 5, 0, 0)
        weight = labelled("Weight", self.bind(NumberField(anchor.at("weight"), "Weight")))
        self.box.addLayout(top_row(weight, self._chance, item_menu(anchor, "outcome")))
        _add_target(self)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        weights = [sibling.weight for sibling in self.anchor.content.at(self.anchor.place.parent)]
        self._chance.setText(
            f"{self.anchor.value.weight / sum(weights):.0%} chance" if min(weights) > 0 else ""
        )


def case_card(anchor: Anchor) -> Field:
    card = Group(anchor, card=True)
    when = labelled("If", card.bind(ConditionField(anchor.at("when"), "Condition", required=True)))
    card.box.addLayout(top_row(when, item_menu(anchor, "case")))
    _add_target(card)
    return card


def onward_card(anchor: Anchor) -> Field:
    """For an auto node, and for a branch's last way."""
    card = Group(anchor, card=True)
    _add_target(card)
    return card


def passage_card(anchor: Anchor) -> Field:
    card = Group(anchor, card=True)
    words = card.bind(ProseField(anchor.at("text_key"), "Passage", "More text, or a line of dialogue", 2))
    card.box.addLayout(top_row(words, item_menu(anchor, "passage")))
    show_if = Extra("Show if", "when", ConditionField, "The passage is shown only when this holds.")
    card.add(Extras(anchor, Extra("Speaker", "speaker", speaker_field, "Who says this."), show_if))
    return card
