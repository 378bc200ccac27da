"""The menu that adds a step, and the menu of each step and part."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from storyproof.base.wording import quoted
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.edits.step_places import (
    PART_FIELDS,
    beside,
    gap_outside,
    gaps_inside_neighbours,
    is_step,
    step_around,
)
from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import Arm, IfStep, InnerChoice, PoolStep
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof_studio.document.document import Document
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector import step_actions
from storyproof_studio.kinds.story.inspector.step_styles import PART_STYLES, STEP_STYLES
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.icons import icon

MOVE_KEYS = {"up": "Alt+Shift+Up", "down": "Alt+Shift+Down", "in": "Alt+Shift+Right", "out": "Alt+Shift+Left"}
_ANOTHER = {"if": "Else i&f", "choices": "A&nother choice", "pool": "A&nother entry"}


def pop_up(beneath: QWidget, fill: Callable[[QMenu], object]) -> None:
    # The window owns the menu, because picking from it may remove the widget.
    menu = QMenu(beneath.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(beneath.mapToGlobal(QPoint(0, beneath.height())))


def offer(menu: QMenu, words: str, run: Callable[[], object], is_enabled: object = True) -> QAction:
    action = menu.addAction(words)
    action.triggered.connect(lambda: run())
    action.setEnabled(bool(is_enabled))
    return action


def offer_steps(menu: QMenu, document: Document, gap: Place, blank: Place | None = None) -> None:
    for kind, style in STEP_STYLES.items():
        offer(menu, style.offer, partial(step_actions.add_step, document, gap, kind, blank)).setIcon(
            style.icon
        )


def offer_parts(menu: QMenu, document: Document, gap: Place, blank: Place | None = None) -> None:
    """Offers one more part for the step that holds this gap, if a step does."""
    if (outer := step_around(gap.parent)) is None:
        return
    step, inside = document.content.at(outer), gap.path[len(outer.path) :]
    field = PART_FIELDS[step.kind]
    index = int(inside[1]) + 1 if inside[0] == field else len(getattr(step, field))
    menu.addSeparator()
    offer(menu, _ANOTHER[step.kind], partial(step_actions.add_part, document, outer.at(field, index), blank))
    if isinstance(step, IfStep | PoolStep) and step.otherwise is None:
        offer(menu, "&Otherwise", partial(step_actions.add_otherwise, document, outer, blank))


def offer_step_edits(menu: QMenu, document: StoryDocument, place: Place) -> None:
    content = document.content
    offer_steps(menu.addMenu("Add a step &above"), document, place)
    offer_steps(menu.addMenu("Add a step &below"), document, beside(place, 1))
    menu.addSeparator()
    _offer_moves(menu, document, place)
    into = menu.addMenu("Move &into")
    for gap in gaps_inside_neighbours(content, place):
        offer(
            into,
            caption(_list_name(content, gap.parent)),
            partial(step_actions.move_to, document, place, gap),
        )
    into.setEnabled(not into.isEmpty())
    outside = gap_outside(place)
    offer(
        menu,
        f"Move &out\t{MOVE_KEYS['out']}",
        partial(step_actions.move_to, document, place, outside),
        outside,
    )
    menu.addSeparator()
    _offer_play(menu, document, place)
    offer_removal(menu, document, place, STEP_STYLES[content.at(place).kind].noun)


def offer_part_edits(menu: QMenu, document: StoryDocument, place: Place) -> None:
    offer_steps(menu.addMenu("Add a step &inside"), document, place.at("steps", 0))
    menu.addSeparator()
    _offer_moves(menu, document, place)
    menu.addSeparator()
    _offer_play(menu, document, place.at("steps", 0))
    noun = PART_STYLES[place.path[-2]][0]
    offer_removal(menu, document, place, noun).setEnabled(len(document.content.at(place.parent)) > 1)


def offer_removal(menu: QMenu, document: Document, place: Place, noun: str) -> QAction:
    action = offer(menu, f"&Remove {noun}", partial(step_actions.remove, document, place, noun))
    action.setIcon(icon("trash-can-outline"))
    return action


def _offer_moves(menu: QMenu, document: Document, place: Place) -> None:
    for way, by in (("up", -1), ("down", 1)):
        gap = step_actions.gap_towards(document.content, place, by)
        offer(
            menu, f"Move &{way}\t{MOVE_KEYS[way]}", partial(step_actions.move_to, document, place, gap), gap
        )


def _offer_play(menu: QMenu, document: StoryDocument, place: Place) -> None:
    is_there = is_step(place) and document.content.at(place)
    offer(menu, "&Play from here", lambda: document.playtest.play_from_place(place), is_there).setIcon(
        icon("play")
    )


def _list_name(content: Content, steps: Place) -> str:
    if steps.path[-1] == "otherwise":
        return "Otherwise"
    part, number = content.at(steps.parent), int(steps.path[-2]) + 1
    if isinstance(part, Arm):
        return f"If {quoted(print_condition(part.when, Vocabulary(content).dialect), 40)}"
    if isinstance(part, InnerChoice):
        words = text_preview(content, part.label_key)
        return quoted(words, 40) if words else f"Choice {number}"
    return f"Entry {number}"
