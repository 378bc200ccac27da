"""Fields that name several other records, or give a number for each."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from storyproof.authoring.fields import set_field
from storyproof.authoring.patch import Patch
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.picked import Option
from storyproof_studio.forms.typed import NumberField, TypedField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import boxed, caption, clear, label, row

NUMBER_WIDTH = 84


class _ForEach(Group):
    """A row for each record that could be named, and for each that is named and does not exist."""

    def __init__(self, anchor: Anchor, name: str, options: Callable[[], list[Option]], nothing: str) -> None:
        super().__init__(anchor, spacing=2)
        self._name, self._options, self._nothing = name, options, nothing
        self._shown: list[Option] | None = None

    def refresh(self, origin: object = None) -> None:
        options = self._options()
        options += [(key, f"{key} (missing)") for key in self.anchor.value or () if key not in dict(options)]
        if options != self._shown:
            self._shown, self.fields = options, []
            clear(self.box)
            self.add_rows(options)
            if not options:
                self.box.addWidget(label(self._nothing, "muted"))
        super().refresh(origin)

    def add_rows(self, options: list[Option]) -> None:
        raise NotImplementedError


class AmountsField(_ForEach):
    def add_rows(self, options: list[Option]) -> None:
        for key, words in options:
            number = self.bind(NumberField(self.anchor.at(key), f"{self._name}: {words}", "–"))
            number.setFixedWidth(NUMBER_WIDTH)
            line = row(number, label(words), spacing=theme.GAP)
            line.setStretch(1, 1)
            self.box.addWidget(boxed(line))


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

    def _toggle(self, key: str, _checked: bool = False) -> None:
        named = tuple(sorted(set(self.anchor.value or ()) ^ {key}))
        self.anchor.document.edit(f"Change {self._name.lower()}", set_field, self.anchor.place, named or None)


class WordsField(TypedField):
    def stored_text(self) -> str:
        return ", ".join(self.anchor.value or ())

    def patch_for(self, text: str) -> Patch:
        words = tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
        return set_field(self.anchor.content, self.anchor.place, words or None)
