"""The form of any record whose schema says what its fields are about."""

from functools import partial
from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import Qt

from storyproof.authoring.fields import remove, set_field
from storyproof.core.about import About, abouts, referents, shape_of_field
from storyproof.core.conditions import Comparison
from storyproof.core.content import STRINGS, Content
from storyproof.core.records import Record, record_classes
from storyproof.core.wording import humanized
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.collections import NUMBER_WIDTH, AmountsField, TicksField, WordsField
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.looks import ColorField, IconField
from storyproof_studio.forms.picked import Option, PickField, TickField
from storyproof_studio.forms.typed import NumberField, TextField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, chip, heading, icon_button, label, row, tooltip

NAMES = 132


def options_for(content: Content, about: About) -> list[Option]:
    return [
        (key, content[STRINGS].get(each.name_key) or humanized(key))
        for key, each in referents(content, about).items()
    ]


class RecordForm(Group):
    def __init__(
        self, anchor: Anchor, cls: type[Record], card: bool = False, skip: tuple[str, ...] = ()
    ) -> None:
        super().__init__(anchor, card, spacing=theme.GAP)
        self.by_name: dict[str, Field] = {}
        self._cls = cls
        for name, about in abouts(cls).items():
            if about.sort != "hidden" and name not in skip:
                self._add_field(name, about)

    def _add_field(self, name: str, about: About) -> None:
        info, anchor = self._cls.model_fields[name], self.anchor.at(name)
        shape, is_optional = shape_of_field(self._cls, name), info.default is None
        if isinstance(shape, type) and issubclass(shape, Record) and shape is not Comparison:
            self.by_name[name] = self.add(Part(anchor, shape, about))
            return
        self.by_name[name] = field = _field_for(anchor, name, shape, about, is_optional)
        line = self.add_labelled("" if shape is bool else about.title, field, NAMES, about.tip)
        line.setToolTip(tooltip(about.tip))


def _field_for(anchor: Anchor, name: str, shape: Any, about: About, is_optional: bool) -> Field:
    def options() -> list[Option]:
        return options_for(anchor.content, about)

    nothing = f"There are no {' or '.join(about.refers)} to choose from yet."
    if name.endswith("_key"):
        return TextField(anchor, about.title, lines=2 if about.sort == "prose" else 1)
    if about.sort in ("color", "icon"):
        return (ColorField if about.sort == "color" else IconField)(anchor, about.title)
    if shape is Comparison:
        return ConditionField(anchor, about.title, required=not is_optional)
    if shape is bool:
        return TickField(anchor, about.title, about.tip, off=None if is_optional else False)
    if shape is int:
        return _Number(anchor, about, is_optional)
    if get_origin(shape) is Literal:
        return PickField(anchor, about.title, lambda: [(each, humanized(each)) for each in get_args(shape)])
    if get_origin(shape) is dict:
        return AmountsField(anchor, about.title, options, nothing)
    if get_origin(shape) is not tuple:
        return PickField(anchor, about.title, lambda: [*[(None, "None")] * is_optional, *options()])
    if classes := record_classes(shape):
        return _list_of(anchor, classes[0])
    return (
        TicksField(anchor, about.title, options, nothing)
        if about.refers
        else WordsField(anchor, about.title, about.tip or "one, another")
    )


class _Number(Group):
    def __init__(self, anchor: Anchor, about: About, is_optional: bool) -> None:
        super().__init__(anchor, spacing=2)
        self._about = about
        number = self.bind(NumberField(anchor, about.title, "–" * is_optional))
        number.box.setFixedWidth(NUMBER_WIDTH)
        self._unit = label(role="muted")
        self._unit.setContentsMargins(0, 5, 0, 0)
        self._unit.setAlignment(Qt.AlignmentFlag.AlignTop)
        number.setFixedWidth(NUMBER_WIDTH)
        line = row(number, self._unit)
        line.setStretch(1, 1)
        self.box.addLayout(line)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        about, value = self._about, self.anchor.value
        is_out = (
            value is not None
            and about.low is not None
            and about.high is not None
            and not about.low <= value <= about.high
        )
        self._unit.setText(f"Must be from {about.low:,} to {about.high:,}" if is_out else about.unit)
        self._unit.setStyleSheet(f"color: {theme.ERROR.name()}" if is_out else "")


def _list_of(anchor: Anchor, cls: type[Record]) -> Field:
    noun, document = cls.__name__.lower(), anchor.document

    def item_row(item: Anchor) -> Field:
        line = Group(item)
        fields = [
            line.bind(_field_for(item.at(name), name, shape_of_field(cls, name), about, False))
            for name, about in abouts(cls).items()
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
        # A part with a field that has no usual value is made by something else.
        self._is_free = not any(each.is_required() for each in cls.model_fields.values())
        add = chip(about.title, lambda: self._put("Add", cls()), about.tip)
        self._offer = boxed(row(add, label(about.tip, "muted"), spacing=theme.GAP))
        self._offer.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.box.addWidget(self._offer)
        self.form: RecordForm | None = None

    def _put(self, verb: str, value: Record | None) -> None:
        self.anchor.document.edit(f"{verb} {self._about.title.lower()}", set_field, self.anchor.place, value)

    def refresh(self, origin: object = None) -> None:
        is_there = self.anchor.value is not None
        if is_there and self.form is None:
            self.form = self.add(RecordForm(self.anchor, self._cls, card=True))
            drop = icon_button(
                "close", f"Remove {self._about.title.lower()}", partial(self._put, "Remove", None)
            )
            self.form.box.insertLayout(0, row(heading(self._about.title), STRETCH, *[drop] * self._is_free))
        self._offer.setVisible(not is_there and self._is_free)
        if self.form:
            self.form.setVisible(is_there)
        if is_there:
            super().refresh(origin)
