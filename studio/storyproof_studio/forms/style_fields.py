"""Fields for a colour and an icon."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QGridLayout, QMenu, QToolButton, QWidgetAction

from storyproof.base.wording import humanized
from storyproof.editing.fields import set_field
from storyproof.model.swatches import COLORS, ICONS
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.forms.text_fields import TypedField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, icon_button, row
from storyproof_studio.widgets.icons import icon, known_icon


def swatch(color: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(QColor(color))
    return QIcon(picture)


class _Gallery(Field):
    """A button that opens a grid to pick from."""

    def __init__(self, anchor: Anchor, name: str, options: dict[str, QIcon], across: int) -> None:
        super().__init__(anchor)
        self._name = name
        self.button = icon_button("palette", name)
        self.button.setIconSize(QSize(22, 22))
        self.menu, grid = QMenu(self.button), QGridLayout()
        grid.setSpacing(0)
        for number, (value, picture) in enumerate(options.items()):
            option = icon_button("palette", humanized(value.replace("-", " ")), partial(self.choose, value))
            option.setIcon(picture)
            option.setIconSize(QSize(20, 20))
            grid.addWidget(option, *divmod(number, across))
        holder = QWidgetAction(self.menu)
        holder.setDefaultWidget(boxed(grid))
        self.menu.addAction(holder)
        self.button.setMenu(self.menu)
        self.button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setFocusProxy(self.button)

    def choose(self, value: str) -> None:
        self.menu.close()
        self.anchor.document.edit(f"Change {self._name.lower()}", set_field, self.anchor.place, value)


class ColorField(_Gallery):
    def __init__(self, anchor: Anchor, name: str) -> None:
        super().__init__(anchor, name, {color: swatch(color) for color in COLORS}, 8)
        self.menu.addAction("Another colour…", self._mix)
        self.setLayout(row(self.button, STRETCH))

    def refresh(self, origin: object = None) -> None:
        self.button.setIcon(swatch(self.anchor.value))

    def _mix(self) -> None:
        if (color := QColorDialog.getColor(QColor(self.anchor.value), self)).isValid():
            self.choose(color.name())


class IconField(_Gallery):
    def __init__(self, anchor: Anchor, name: str) -> None:
        super().__init__(anchor, name, {other: icon(known_icon(other), theme.TEXT) for other in ICONS}, 12)
        self._typed = TypedField(anchor, "Icon name", "Any Material Design icon")
        self.setLayout(row(self.button, self._typed, spacing=theme.TIGHT))

    def refresh(self, origin: object = None) -> None:
        self.button.setIcon(icon(known_icon(self.anchor.value), theme.TEXT))
        self._typed.refresh(origin)
