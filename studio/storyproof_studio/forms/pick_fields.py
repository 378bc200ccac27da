"""Fields that are picked from a list or ticked."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox

from storyproof.editing.fields import set_field
from storyproof.model.records import same
from storyproof_studio.forms.binding import Anchor, Edit, Field
from storyproof_studio.widgets.controls import row, tooltip

# A value and its words.
Option = tuple[Any, str]


class Combo(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the form past a list must not change it.
        event.ignore()


class PickField(Field):
    def __init__(
        self,
        anchor: Anchor,
        name: str,
        options: Callable[[], Sequence[Option]],
        edit: Edit = set_field,
        absent: Any = None,
        icon_of: Callable[[Any], QIcon] = lambda _: QIcon(),
    ) -> None:
        """`absent` is the option that an absent value stands for."""
        super().__init__(anchor)
        self._name, self._options, self._edit, self._absent, self._icon_of = (
            name,
            options,
            edit,
            absent,
            icon_of,
        )
        self._shown: list[Option] = []
        self.combo = Combo()
        self.combo.setAccessibleName(name)
        self.combo.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.combo.setMinimumContentsLength(8)
        self.combo.activated.connect(self._picked)
        self.setLayout(row(self.combo))
        self.setFocusProxy(self.combo)

    def refresh(self, origin: object = None) -> None:
        value = self._absent if self.anchor.value is None else self.anchor.value
        options = list(self._options())
        if not any(same(value, option) for option, _ in options):
            options.append((value, f"{value} (not one of these)"))
        if options != self._shown:
            self._shown = options
            self.combo.clear()
            for option, words in options:
                self.combo.addItem(self._icon_of(option), words)
        self.combo.setCurrentIndex(
            next(index for index, (option, _) in enumerate(options) if same(value, option))
        )

    def _picked(self, index: int) -> None:
        title = f"Change {self._name.lower()}"
        self.anchor.document.edit(title, self._edit, self.anchor.place, self._shown[index][0])


class TickField(Field):
    def __init__(
        self, anchor: Anchor, words: str, tip: str = "", edit: Edit = set_field, off: bool | None = None
    ) -> None:
        """`off` is what is stored when it is not ticked."""
        super().__init__(anchor)
        self.tick = QCheckBox(words)
        self.tick.setToolTip(tooltip(tip))
        self.tick.clicked.connect(
            lambda on: anchor.document.edit(f"Change “{words}”", edit, anchor.place, on or off)
        )
        self.setLayout(row(self.tick))
        self.setFocusProxy(self.tick)

    def refresh(self, origin: object = None) -> None:
        self.tick.setChecked(bool(self.anchor.value))
