"""Fields that name several other records, or give a number for each."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QToolButton

from storyproof.editing.fields import set_field, set_number
from storyproof.model.content import Place
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.pick_fields import Option
from storyproof_studio.forms.text_fields import NumberField, TypedField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, caption, clear, label, menu_chip, named, row

NUMBER_WIDTH = 84


class _ForEach(Group):
    """A row for each record that could be named, and for each that is named and does not exist."""

    def __init__(
        self, anchor: Anchor, name: str, options: Callable[[], list[Option]], nothing: str, most: int = 1000
    ) -> None:
        """With more than `most` to choose from, only those that are named have a row, and the rest a menu."""
        super().__init__(anchor, spacing=2)
        self._name, self._options, self._nothing = name, options, nothing
        self._most, self._asked_for = most, set[Place]()
        self._shown: tuple[list[Option], list[Option]] | None = None

    def refresh(self, origin: object = None) -> None:
        options, written = self._options(), self.anchor.written
        keys = written if isinstance(written, dict | tuple) else ()
        options += [(key, f"{key} (missing)") for key in keys if key not in dict(options)]
        # A row stays once it is shown, or it would vanish as its number is retyped.
        self._asked_for |= {self.anchor.at(key).place for key in keys}
        is_long = len(options) > self._most
        rest = [
            option for option in options if is_long and self.anchor.at(option[0]).place not in self._asked_for
        ]
        if (options, rest) != self._shown:
            self._shown, self.fields = (options, rest), []
            clear(self.box)
            self.add_rows([option for option in options if option not in rest])
            if rest:
                self.box.addWidget(boxed(row(self._adder(rest), STRETCH)))
            if not options:
                self.box.addWidget(label(self._nothing, "muted"))
        super().refresh(origin)

    def _adder(self, options: list[Option]) -> QToolButton:
        def offers() -> list[tuple[str, Callable[[], object]]]:
            return [(words, partial(self.name_one, key)) for key, words in options]

        return named(menu_chip("Add", offers), f"Add to {self._name}")

    def add_rows(self, options: list[Option]) -> None:
        raise NotImplementedError

    def name_one(self, key: str) -> None:
        raise NotImplementedError


class AmountsField(_ForEach):
    def add_rows(self, options: list[Option]) -> None:
        for key, words in options:
            number = self.bind(NumberField(self.anchor.at(key), f"{self._name}: {words}", "–"))
            number.setFixedWidth(NUMBER_WIDTH)
            line = row(number, label(words), spacing=theme.GAP)
            line.setStretch(1, 1)
            self.box.addWidget(boxed(line))

    def name_one(self, key: str) -> None:
        self.anchor.document.edit(f"Change {self._name.lower()}", set_number, self.anchor.at(key).place, 1)


class TicksField(_ForEach):
    def add_rows(self, options: list[Option]) -> None:
        self._ticks = {key: QCheckBox(caption(words)) for key, words in options}
        for key, tick in self._ticks.items():
            tick.clicked.connect(partial(self._toggle, key))
            self.box.addWidget(tick)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        for key, tick in self._ticks.items():
            tick.setChecked(key in (self.anchor.value or ()))

    def name_one(self, key: str) -> None:
        self._toggle(key)

    def _toggle(self, key: str, _checked: bool = False) -> None:
        keys = tuple(sorted(set(self.anchor.value or ()) ^ {key}))
        self.anchor.document.edit(f"Change {self._name.lower()}", set_field, self.anchor.place, keys or None)


class WordsField(TypedField):
    def stored_text(self) -> str:
        return ", ".join(self.anchor.value or ())

    def patch_for(self, text: str) -> Patch:
        words = tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
        return set_field(self.anchor.content, self.anchor.place, words or None)
