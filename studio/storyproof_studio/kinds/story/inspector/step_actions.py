"""Edits to a scene's steps. Each one leaves the cursor where the writer goes on typing."""

from collections.abc import Callable

from storyproof.editing.fields import set_field
from storyproof.editing.texts import text_at
from storyproof.kinds.story.edits import steps
from storyproof.kinds.story.edits.step_places import after_removal, beside, gap_beside, is_step
from storyproof.kinds.story.schema import LineStep
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch
from storyproof_studio.document.document import Document
from storyproof_studio.kinds.story.inspector.step_styles import PART_STYLES, STEP_STYLES


def first_field(content: Content, place: Place) -> Place:
    """Where the cursor goes in a step or a part."""
    if is_step(place):
        return place.at(*STEP_STYLES[content.at(place).kind].first_field)
    return place.at(*PART_STYLES[place.path[-2]][1])


def is_blank_line(content: Content, place: Place) -> bool:
    line = content.at(place)
    return (
        isinstance(line, LineStep)
        and not (line.speaker or line.when or line.tags or line.flaws)
        and not text_at(content, place.at("text_key"))
    )


def add_step(document: Document, gap: Place, kind: str, blank: Place | None = None) -> None:
    """In each of these edits, `blank` is an empty line that makes way for what is added."""
    place = _add(
        document, STEP_STYLES[kind].noun, steps.added_at(document.content, gap), blank, steps.add_step, kind
    )
    if place:
        document.selection.reveal(first_field(document.content, place))


def add_part(document: Document, gap: Place, blank: Place | None = None) -> None:
    if place := _add(document, PART_STYLES[gap.path[-2]][0], gap, blank, steps.add_part):
        document.selection.reveal(first_field(document.content, place))


def add_otherwise(document: Document, step: Place, blank: Place | None = None) -> None:
    if place := _add(document, "otherwise", step.at("otherwise"), blank, set_field, ()):
        document.selection.reveal(place)


def _add(
    document: Document,
    noun: str,
    place: Place,
    blank: Place | None,
    edit: Callable[..., Patch],
    *more: object,
) -> Place | None:
    """Gives the place of what was added, or None if the edit was refused."""

    def add(content: Content) -> Patch:
        patch = edit(content, place, *more)
        return patch.then(steps.remove_item(patch.apply(content), blank)) if blank else patch

    document.commit_requested.emit()
    if not document.edit(f"Add {noun}", add):
        return None
    return after_removal(place, blank) if blank else place


def move_to(document: Document, place: Place, gap: Place | None, cursor: Place | None = None) -> None:
    """The cursor stays in its field, if that is inside what moves."""
    document.commit_requested.emit()
    if gap is None:
        document.notified.emit("There is nowhere to move it in that direction.")
    elif document.edit("Move step", steps.move_item, place, gap):
        landing = after_removal(gap, place)
        document.selection.reveal(
            landing.at(*cursor.path[len(place.path) :])
            if cursor and place.contains(cursor)
            else first_field(document.content, landing)
        )


def gap_towards(content: Content, place: Place, by: int) -> Place | None:
    """One move up (-1) or down (1), for a step or a part. A part stays in its own step."""
    if is_step(place):
        return gap_beside(content, place, by)
    has_room = 0 <= int(place.path[-1]) + by < len(content.at(place.parent))
    return beside(place, -1 if by < 0 else 2) if has_room else None


def remove(document: Document, place: Place, noun: str) -> None:
    document.commit_requested.emit()
    document.edit(f"Remove {noun}", steps.remove_item, place)


def enter(document: Document, items: Place) -> None:
    """Goes to the first step of a list, or starts the list with a line."""
    if document.content.at(items):
        document.selection.reveal(first_field(document.content, items.at(0)))
    else:
        add_step(document, items.at(0), "line")
