"""Asking for a map's new size, and saying what that would cut."""

import numpy as np
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QListWidget,
    QSpinBox,
    QWidget,
)

from storyproof.base.limits import LONGEST_SIDE
from storyproof.kinds.world.edits.painting import Resize
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.rows import NOTHING
from storyproof.kinds.world.schema import TERRAINS
from storyproof_studio.kinds.world.map.scene import MapScene
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, icon_button, label, named, row
from storyproof_studio.widgets.dialogs import Dialog

_ANCHORS = (
    *("top left", "top", "top right"),
    *("left", "middle", "right"),
    *("bottom left", "bottom", "bottom right"),
)


class ResizeDialog(Dialog):
    def __init__(self, parent: QWidget, scene: MapScene) -> None:
        ground, form = scene.ground, QFormLayout()
        width, height = (
            named(QSpinBox(minimum=1, maximum=LONGEST_SIDE, suffix=" tiles"), side)
            for side in ("Width", "Height")
        )
        fill, losses, verdict = (
            named(QComboBox(), "New tiles"),
            named(QListWidget(), "What would be cut"),
            label(),
        )
        super().__init__(parent, "Resize the map", form, verdict, losses, answers=("Cancel", "Resize"))
        self._scene, self._width, self._height = scene, width, height
        self._fill, self._losses, self._verdict = fill, losses, verdict
        for box, tiles in ((width, ground.width), (height, ground.height)):
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setValue(tiles)
        for key in ground.terrains:
            fill.addItem("No ground" if key == NOTHING else name_of(scene.content, TERRAINS.name, key), key)
        fill.setCurrentIndex(int(np.bincount(ground.terrain.ravel()).argmax()))
        self._anchors, pad = QButtonGroup(self), QGridLayout()
        pad.setSpacing(2)
        for number, words in enumerate(_ANCHORS):
            arrow = {"top": "arrow-up", "bottom": "arrow-down", "middle": "circle-small"}.get(words)
            button = icon_button(arrow or f"arrow-{words.replace(' ', '-')}", f"At the {words}")
            button.setCheckable(True)
            button.setChecked(number == 0)
            self._anchors.addButton(button, number)
            pad.addWidget(button, *divmod(number, 3))
        form.setHorizontalSpacing(theme.PAD)
        form.addRow("Width", width)
        form.addRow("Height", height)
        form.addRow("Keep the map at", row(pad, STRETCH))
        form.addRow("New tiles are", fill)
        losses.setFixedHeight(120)
        losses.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        for signal in (width.valueChanged, height.valueChanged, self._anchors.idClicked):
            signal.connect(self._list_losses)
        self._list_losses()
        width.setFocus()
        width.selectAll()

    @property
    def change(self) -> Resize:
        ground, width, height = self._scene.ground, self._width.value(), self._height.value()
        down, across = divmod(self._anchors.checkedId(), 3)
        left, top = (width - ground.width) * across // 2, (height - ground.height) * down // 2
        return Resize(width, height, left, top, self._fill.currentData())

    def _list_losses(self) -> None:
        losses = self.change.losses(self._scene.content)
        self._verdict.setText("This would cut:" if losses else "Nothing would be cut.")
        self._losses.clear()
        self._losses.addItems(losses)
        self._losses.setVisible(bool(losses))
