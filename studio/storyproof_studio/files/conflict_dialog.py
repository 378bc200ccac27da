"""Asks which change to keep when the writer and the files on disk have changed the same thing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QLayout, QRadioButton, QWidget

from storyproof.base.wording import counted
from storyproof.model.content import Content
from storyproof.project.diff import PlaceNamer, worded
from storyproof.project.merge import Merge
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, button, column, label, row, scrolling
from storyproof_studio.widgets.dialogs import Dialog, sentence
from storyproof_studio.widgets.text_diff import marked

_MOST_LISTED = 100


def resolve_conflicts(parent: QWidget, merge: Merge, put_off: str) -> Content | None:
    """The merged content, or None if the writer pressed `put_off`."""
    if not merge.clashes:
        return merge.resolved()
    namer, page = PlaceNamer(merge.mine, merge.theirs), boxed(listing := column(spacing=theme.WIDE))
    groups: list[QButtonGroup] = []

    def add(title: str, mine: str, theirs: str) -> None:
        groups.append(group := QButtonGroup(page))
        heading = label(title, font=theme.ui_font(bold=True))
        sides = _side(group, "Mine", title, mine), _side(group, "On disk", title, theirs)
        listing.addLayout(column(heading, *sides, spacing=theme.TIGHT))

    for place, *values in merge.clashes[:_MOST_LISTED]:
        base, *texts = worded(*values)
        mine, theirs = (
            "<i>Deleted</i>" if value is None else marked(base, text) or "<i>Changed</i>"
            for value, text in zip(values[1:], texts, strict=True)
        )
        add(namer.where(place), mine, theirs)
    if (more := len(merge.clashes) - _MOST_LISTED) > 0:
        add(f"And {more:,} more", "", "")
    listing.addStretch()

    def pick_all(side: int) -> None:
        for group in groups:
            group.buttons()[side].setChecked(True)

    pick_all(0)
    area = scrolling(page)
    area.setFixedSize(680, min(100 * len(groups) + 50, 420))
    at_once = boxed(
        row(button("All mine", lambda: pick_all(0)), button("All on disk", lambda: pick_all(1)), STRETCH)
    )
    at_once.setHidden(len(groups) == 1)
    body = sentence(
        f"All else fits together, but {counted(len(merge.clashes), 'thing')} changed both here and there. "
        "Choose which to keep. The merge can be undone."
    )
    dialog = Dialog(
        parent, "The project has changed on disk", body, area, at_once, answers=(put_off, "Merge")
    )
    dialog.ignore_typing()
    if dialog.ask() != "Merge":
        return None
    is_theirs = [group.buttons()[1].isChecked() for group in groups]
    return merge.resolved(
        {clash.place for number, clash in enumerate(merge.clashes) if is_theirs[min(number, _MOST_LISTED)]}
    )


def _side(group: QButtonGroup, whose: str, title: str, html: str) -> QLayout:
    choice, words = QRadioButton(whose), label(html)
    choice.setAccessibleDescription(title)
    choice.setFixedWidth(100)
    group.addButton(choice)
    words.setTextFormat(Qt.TextFormat.RichText)
    line = row(choice, words)
    line.setAlignment(choice, Qt.AlignmentFlag.AlignTop)
    return line
