"""The form of any record whose schema says what its fields are about."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal, get_args, get_origin

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from storyproof.base.wording import humanized
from storyproof.editing.fields import remove, set_field, shift
from storyproof.expressions.conditions import Comparison
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.field_metadata import About, described_fields, referents, shape_of_field
from storyproof.model.records import Record, record_classes
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.collections import NUMBER_WIDTH, AmountsField, TicksField, WordsField
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.pick_fields import Option, PickField, TickField
from storyproof_studio.forms.style_fields import ColorField, IconField
from storyproof_studio.forms.text_fields import NumberField, TextField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    chip,
    heading,
    icon_button,
    label,
    menu_chip,
    row,
    tooltip,
)
from storyproof_studio.widgets.text_box import TextBox

NAMES = 132
_MOST_ROWS = 5


def options_for(content: Content, about: About) -> list[Option]:
    return [
        (key, content[STRINGS].get(referent.name_key) or humanized(key))
        for key, referent in referents(content, about).items()
    ]


class RecordForm(Group):
    def __init__(
        self, anchor: Anchor, cls: type[Record], card: bool = False, skip: tuple[str, ...] = ()
    ) -> None:
        super().__init__(anchor, card, spacing=theme.GAP)
        self.by_name: dict[str, Field] = {}
        self._cls, self._lines = cls, dict[str, QWidget]()
        self.names_width = max(NAMES, self._widest_name()) if anchor.document.kind.has_long_labels else NAMES
        for name, about in described_fields(cls).items():
            if about.sort != "hidden" and name not in skip:
                self._add_field(name, about)

    def _widest_name(self) -> int:
        """In the units of `labelled`. A tick's words stand beside its box, and so take no room here."""
        metrics = self.fontMetrics()
        widths = (
            metrics.horizontalAdvance(about.title)
            for name, about in described_fields(self._cls).items()
            if shape_of_field(self._cls, name) is not bool
        )
        return round((max(widths, default=0) + theme.TIGHT) * 18 / metrics.height())

    def _add_field(self, name: str, about: About) -> None:
        info, anchor = self._cls.model_fields[name], self.anchor.at(name)
        shape, is_optional = shape_of_field(self._cls, name), info.default is None
        if isinstance(shape, type) and issubclass(shape, Record) and shape is not Comparison:
            self.by_name[name] = self._lines[name] = self.add(Part(anchor, shape, about))
            return
        if about.sort == "cards":
            self.by_name[name] = self._lines[name] = self.add(Cards(anchor, record_classes(shape)[0], about))
            return
        self.by_name[name] = field = _field_for(anchor, name, shape, about, is_optional)
        line = self.add_labelled("" if shape is bool else about.title, field, self.names_width, about.tip)
        line.setToolTip(tooltip(about.tip))
        self._lines[name] = line

    def is_of_use(self, name: str) -> bool:
        content, record = self.anchor.content, self.anchor.value
        return not record or self.anchor.document.kind.is_field_relevant(content, record, name)

    def is_shown(self, name: str) -> bool:
        return self.anchor.at(name).written is not None or self.is_of_use(name)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        for name, line in self._lines.items():
            line.setVisible(self.is_shown(name))


class SparseForm(RecordForm):
    """Of its many fields, it shows those that are set, and has a menu of the rest."""

    def __init__(self, anchor: Anchor, cls: type[Record], card: bool) -> None:
        super().__init__(anchor, cls, card)
        self._asked_for = set[Place]()
        self.box.addLayout(row(menu_chip("Add an effect", self._offers), STRETCH))

    def is_shown(self, name: str) -> bool:
        # A field stays once it is shown. Otherwise it would vanish when it is emptied.
        if self.anchor.at(name).written is not None:
            self._asked_for.add(self.anchor.at(name).place)
        return self.anchor.at(name).place in self._asked_for

    def _offers(self) -> list[tuple[str, Callable[[], object]]]:
        names = (name for name in self.by_name if self.is_of_use(name) and not self.is_shown(name))
        return [(described_fields(self._cls)[name].title, partial(self._ask_for, name)) for name in names]

    def _ask_for(self, name: str) -> None:
        self._asked_for.add(self.anchor.at(name).place)
        self.refresh()
        self.by_name[name].take_focus()


class Cards(Group):
    """A list of records, in an order that matters."""

    def __init__(self, anchor: Anchor, cls: type[Record], about: About) -> None:
        super().__init__(anchor, spacing=theme.TIGHT)
        self._cls, self._noun = cls, cls.__name__.lower()
        self.box.addLayout(row(heading(about.title), label(about.tip, "muted", wrap=False), STRETCH))
        self._rows = self.add(Rows(anchor, self._card))
        add = chip(f"Add {self._noun}", self._append)
        self.box.addLayout(row(add, STRETCH))

    def _card(self, item: Anchor) -> Field:
        card, index = RecordForm(item, self._cls, card=True), int(item.place.path[-1])
        title = f"{self._noun} {index + 1}"
        up = icon_button(
            "arrow-up",
            f"Move {title} up",
            lambda: item.document.edit(f"Move {self._noun}", shift, item.place, -1),
        )
        drop = icon_button(
            "close", f"Remove {title}", lambda: item.document.edit(f"Remove {self._noun}", remove, item.place)
        )
        card.box.insertLayout(0, row(heading(title), STRETCH, *[up] * (index > 0), drop, spacing=0))
        return card

    def _append(self) -> None:
        if edit := self.anchor.document.kind.card_edit(self._cls):
            self.anchor.document.edit(f"Add {self._noun}", edit, self.anchor.place.key)
            self._rows.focus_last()
            if isinstance(box := self.focusWidget(), TextBox):
                box.selectAll()
            return
        items = (*(self.anchor.value or ()), self._cls())
        self.anchor.document.edit(f"Add {self._noun}", set_field, self.anchor.place, items)


def field_for(anchor: Anchor, cls: type[Record], name: str) -> Field:
    """For a field that holds no record."""
    is_optional = cls.model_fields[name].default is None
    return _field_for(anchor, name, shape_of_field(cls, name), described_fields(cls)[name], is_optional)


def _field_for(anchor: Anchor, name: str, shape: Any, about: About, is_optional: bool) -> Field:
    def options() -> list[Option]:
        return options_for(anchor.content, about)

    kind = anchor.document.kind
    if field := kind.custom_field(anchor, shape, about, is_optional):
        return field
    most = _MOST_ROWS if kind.has_many_options(about) else 1000
    sorts = f"{about.having}s" if about.having else " or ".join(about.refers)
    nothing = f"There are no {sorts} to choose from yet."
    if name.endswith("_key"):
        return TextField(anchor, about.title, lines=2 if about.sort == "prose" else 1)
    if about.sort in ("color", "icon"):
        return (ColorField if about.sort == "color" else IconField)(anchor, about.title)
    if shape is Comparison:
        return ConditionField(anchor, about.title, required=not is_optional)
    if shape is bool:
        return TickField(anchor, about.title, about.tip, off=None if is_optional else False)
    if shape is int:
        return NumberRow(anchor, about, is_optional)
    if get_origin(shape) is Literal:
        return PickField(anchor, about.title, lambda: [(arg, humanized(arg)) for arg in get_args(shape)])
    if get_origin(shape) is dict:
        return AmountsField(anchor, about.title, options, nothing, most)
    if get_origin(shape) is not tuple:
        return PickField(anchor, about.title, lambda: [*[(None, "None")] * is_optional, *options()])
    if classes := record_classes(shape):
        return _list_of(anchor, classes[0])
    return (
        TicksField(anchor, about.title, options, nothing, most)
        if about.refers
        else WordsField(anchor, about.title, about.tip or "one, another")
    )


class NumberRow(Group):
    """A number with its unit beside it, or with its limits when it is outside them."""

    field_class: ClassVar[type[NumberField]] = NumberField
    field_width: ClassVar[int] = NUMBER_WIDTH

    def __init__(self, anchor: Anchor, about: About, is_optional: bool) -> None:
        super().__init__(anchor, spacing=2)
        self._about = about
        number = self.bind(self.field_class(anchor, about.title, "–" * is_optional))
        number.box.setFixedWidth(self.field_width)
        self._unit = label(role="muted")
        self._unit.setContentsMargins(0, 5, 0, 0)
        self._unit.setAlignment(Qt.AlignmentFlag.AlignTop)
        number.setFixedWidth(self.field_width)
        line = row(number, self._unit)
        line.setStretch(1, 1)
        self.box.addLayout(line)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        about, value = self._about, self.anchor.written
        is_out = (
            isinstance(value, int)
            and about.low is not None
            and about.high is not None
            and not about.low <= value <= about.high
        )
        limits = f"Must be from {self._spell(about.low or 0)} to {self._spell(about.high or 0)}"
        self._unit.setText(limits if is_out else self._unit_text())
        self._unit.setStyleSheet(f"color: {theme.ERROR.name()}" if is_out else "")

    def _spell(self, number: int) -> str:
        return f"{number:,}"

    def _unit_text(self) -> str:
        return self._about.unit


def _list_of(anchor: Anchor, cls: type[Record]) -> Field:
    noun, document = cls.__name__.lower(), anchor.document

    def item_row(item: Anchor) -> Field:
        line = Group(item)
        fields = [
            line.bind(_field_for(item.at(name), name, shape_of_field(cls, name), about, False))
            for name, about in described_fields(cls).items()
        ]
        delete = icon_button(
            "close", f"Remove this {noun}", lambda: document.edit(f"Remove {noun}", remove, item.place)
        )
        line.box.addLayout(row(*fields, delete, spacing=theme.TIGHT))
        return line

    group = Group(anchor, spacing=2)
    group.add(Rows(anchor, item_row))
    add = chip(
        f"Add {noun}", lambda: document.edit(f"Add {noun}", set_field, anchor.place, (*anchor.value, cls()))
    )
    group.box.addLayout(row(add, STRETCH))
    return group


class Part(Group):
    """An optional record inside another: a button until it is wanted, and then a card."""

    def __init__(self, anchor: Anchor, cls: type[Record], about: About) -> None:
        super().__init__(anchor, spacing=0)
        self._cls, self._about = cls, about
        # A part with a required field cannot be added here, because it has no default.
        self._is_free = not any(field.is_required() for field in cls.model_fields.values())
        add = chip(about.title, lambda: self._put("Add", cls()), about.tip)
        self._offer = boxed(row(add, label(about.tip, "muted"), spacing=theme.GAP))
        self._offer.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.box.addWidget(self._offer)
        self.form: RecordForm | None = None

    def _put(self, verb: str, value: Record | None) -> None:
        add = self.anchor.document.kind.add_part
        edit = (lambda content, place: add(content, place, value)) if value else remove
        self.anchor.document.edit(f"{verb} {self._about.title.lower()}", edit, self.anchor.place)

    def refresh(self, origin: object = None) -> None:
        is_there = self.anchor.value is not None
        if is_there and self.form is None:
            self.form = self.add(
                (SparseForm if self._about.sort == "sparse" else RecordForm)(self.anchor, self._cls, True)
            )
            drop = icon_button(
                "close", f"Remove {self._about.title.lower()}", partial(self._put, "Remove", None)
            )
            self.form.box.insertLayout(0, row(heading(self._about.title), STRETCH, *[drop] * self._is_free))
        self._offer.setVisible(not is_there and self._is_free)
        if self.form:
            self.form.setVisible(is_there)
        if is_there:
            super().refresh(origin)
