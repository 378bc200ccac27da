"""One part of a draft: to read, to edit and to leave out."""

import html
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QWidget

from storyproof.drafting.parts import Part, Slot
from storyproof_studio.document.draft_session import DraftSession
from storyproof_studio.forms.binding import labelled
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, chip, clear, column, label, named, row
from storyproof_studio.widgets.prose import changes_html, prose_html, rich_label
from storyproof_studio.widgets.text_box import TextBox


def slot_html(slot: Slot) -> str:
    muted = f"color: {theme.MUTED.name()}"
    now = slot.worded(slot.text)
    if slot.before is not None and slot.before != slot.text:
        shown = changes_html(slot.worded(slot.before), now)
    else:
        shown = prose_html(now) if slot.sort == "prose" else html.escape(now)
    source = f"<div style='{muted}'>{html.escape(slot.source)}</div>" if slot.source else ""
    if slot.sort == "prose":
        return f"{source}<div style='margin: 3px 0'>{shown}</div>"
    # These belong to the choice above them; a building's “Needs 2 staff” does not.
    indent = 12 * (slot.label in ("Leads to", "Needs", "Effects") and not slot.unit)
    name = f"<span style='{muted}'>{html.escape(slot.label)}:</span>"
    return f"<div style='margin-left: {indent}px'>{name} {shown}</div>"


class PartCard(QFrame):
    def __init__(self, drafting: DraftSession, index: int) -> None:
        super().__init__()
        self._drafting, self._index = drafting, index
        self.setProperty("role", "card")
        part = self.part
        self.keep = named(QCheckBox(), f"Keep {part.title}")
        self.keep.setChecked(part.is_kept)
        self.keep.toggled.connect(self._keep)
        self._toggle = chip("Edit", self._toggle_editing, icon_name="pencil-outline")
        self._body = column(spacing=theme.TIGHT)
        self._body_box = boxed(self._body)
        self._is_editing = False
        top = row(
            *([] if part.is_needed else [self.keep]),
            title := label(part.title, font=theme.ui_font(bold=True)),
            self._toggle,
            spacing=theme.TIGHT,
        )
        top.setStretchFactor(title, 1)
        self.setLayout(column(top, self._body_box, margin=theme.GAP, spacing=2))
        self.refresh()

    @property
    def part(self) -> Part:
        return self._drafting.parts[self._index]

    def refresh(self) -> None:
        clear(self._body)
        self._body_box.setEnabled(self.part.is_kept)
        if not self._is_editing:
            slots = (
                slot
                for slot in self.part.slots.values()
                if (slot.text or slot.before) and slot.text != slot.before
            )
            self._body.addWidget(rich_label("".join(map(slot_html, slots)) or "As it was."))
        for name, slot in self.part.slots.items() if self._is_editing else ():
            self._body.addWidget(labelled(slot.label, self._editor(name, slot), 84))

    def _editor(self, name: str, slot: Slot) -> QWidget:
        if slot.sort == "pick":
            combo = named(QComboBox(), f"Draft: {slot.label}")
            combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            for value, words in {**slot.options, slot.text: slot.worded(slot.text)}.items():
                combo.addItem(words, value)
            combo.setCurrentIndex(combo.findData(slot.text))
            combo.activated.connect(lambda: self._set(name, combo.currentData()))
            return combo
        box = TextBox(f"Draft: {slot.label}", is_prose=slot.sort == "prose")
        box.show_text(slot.text)
        if slot.sort == "code":
            box.setFont(theme.code_font())
        box.edited.connect(lambda: self._set(name, box.text()))
        return box

    def _set(self, name: str, text: str) -> None:
        self._drafting.change_part(self._index, self.part.with_text(name, text))

    def _keep(self, is_kept: bool) -> None:
        self._drafting.change_part(self._index, replace(self.part, is_kept=is_kept))
        self._body_box.setEnabled(is_kept)

    def _toggle_editing(self) -> None:
        self._is_editing = not self._is_editing
        self._toggle.setText("Done" if self._is_editing else "Edit")
        self.refresh()
