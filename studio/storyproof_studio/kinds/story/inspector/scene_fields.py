"""Fields of a scene that name something declared elsewhere."""

import re
from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from storyproof.base.wording import humanized, quoted
from storyproof.editing.fields import set_field
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.edits import step_fields
from storyproof.kinds.story.edits.declarations import set_speaker
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST, COMMANDS, TAGS, VARIABLES, Parameter
from storyproof.model.content import Content, Place
from storyproof_studio.forms.binding import Anchor, Field, Group, labelled
from storyproof_studio.forms.logic import TermField
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.kinds.story.inspector.extras import quiet
from storyproof_studio.kinds.story.node_field import TargetField
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, boxed, chip, discard, row


def speaker_field(anchor: Anchor, name: str) -> NameField:
    def cast(typed: str) -> tuple[int, list[str]]:
        names = sorted(character_name(anchor.content, key) for key in anchor.content[CAST])
        return 0, [name for name in names if typed.casefold() in name.casefold()]

    return NameField(anchor, name, set_speaker, _speaker_name, "A character, old or new", cast)


def _speaker_name(content: Content, place: Place) -> str:
    return character_name(content, content.at(place)) if content.at(place) else ""


def _last_word_among(words: Iterable[str], before: str) -> tuple[int, list[str]]:
    typed = re.split("[#,]", before)[-1].lstrip()
    return len(before) - len(typed), sorted(word for word in words if word.startswith(typed))


def tags_field(anchor: Anchor, name: str) -> Field:
    def tags(before: str) -> tuple[int, list[str]]:
        declared = anchor.content[TAGS]
        valued = (f"{key}:{value}" for key, tag in declared.items() for value in tag.values or ())
        return _last_word_among([*valued, *(key for key, tag in declared.items() if not tag.values)], before)

    field = NameField(
        anchor, name, step_fields.set_line_tags, step_fields.tags_text, "#shake #music:organ", tags
    )
    field.box.setFont(theme.code_font())
    return field


class ParametersField(NameField):
    def __init__(self, anchor: Anchor, name: str) -> None:
        def variables(before: str) -> tuple[int, list[str]]:
            declared = anchor.content[VARIABLES].items()
            return _last_word_among((key for key, variable in declared if not variable.formula), before)

        super().__init__(
            anchor,
            name,
            step_fields.set_parameters,
            lambda content, place: ", ".join(content.at(place) or ()),
            "Variables, with commas between",
            variables,
        )
        self.box.setFont(theme.code_font())

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        for name in self.anchor.value or ():
            if name not in self.anchor.content[VARIABLES]:
                return f"There is no variable called {quoted(name)}.", None
        return "", None


class AnswerField(NameField):
    """The variable that keeps a typed answer. A new name can be declared on the spot."""

    def __init__(self, anchor: Anchor, name: str) -> None:
        def variables(typed: str) -> tuple[int, list[str]]:
            declared = anchor.content[VARIABLES].items()
            fitting = (
                key for key, variable in declared if variable.type in ("text", "int") and not variable.formula
            )
            return _last_word_among(fitting, typed)

        super().__init__(anchor, name, set_field, None, "A variable, old or new", variables)
        self.box.setFont(theme.code_font())
        as_text = chip("Declare as text", partial(self._declare, "text"))
        as_number = chip("As a number", partial(self._declare, "int"))
        self._offers = boxed(row(as_text, as_number, STRETCH, spacing=0))
        self.column.addWidget(self._offers)

    def typed(self) -> None:
        super().typed()
        self._show_offers()

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        self._show_offers()
        if not self.anchor.value:
            return "Name the variable that keeps the answer.", None
        is_declared = self.anchor.value in self.anchor.content[VARIABLES]
        return "" if is_declared else f"There is no variable called {quoted(self.anchor.value)} yet.", None

    def _show_offers(self) -> None:
        name = self.box.text().strip()
        self._offers.setVisible(bool(name) and name not in self.anchor.content[VARIABLES])

    def _declare(self, type_name: str) -> None:
        document = self.anchor.document
        document.commit_requested.emit()
        self.box.setFocus()
        document.edit("Declare variable", step_fields.declare_answer, self.anchor.value, type_name)


class ArgumentFields(Group):
    """A field for each argument of a command, named after its parameter. Its anchor is the step."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=2)
        self._names: list[str] = []
        self._lines: list[QWidget] = []
        self._match = chip("Match its parameters", self._match_parameters, icon_name="auto-fix")
        self.box.addWidget(self._match)

    def _parameters(self) -> tuple[Parameter, ...]:
        declared = self.anchor.content[COMMANDS].get(self.anchor.value.command)
        return (declared.parameters or ()) if declared else ()

    def _wanted(self, index: int) -> ValueType | None:
        parameters = self._parameters()
        return ValueType(parameters[index].type) if index < len(parameters) else None

    def _match_parameters(self) -> None:
        command = self.anchor.at("command")
        self.anchor.document.edit("Match parameters", step_fields.set_command, command.place, command.value)

    def refresh(self, origin: object = None) -> None:
        step, declared = self.anchor.value, [humanized(parameter.name) for parameter in self._parameters()]
        count = len(step.args or ())
        names = (declared + ["Extra"] * count)[:count]
        if names != self._names:
            for line in self._lines:
                discard(line)
            self._names, self._lines, self.fields = names, [], []
            for index, name in enumerate(names):
                field = TermField(self.anchor.at("args", index), name, wanted=partial(self._wanted, index))
                self._lines.append(labelled(name, self.bind(quiet(field))))
                self.box.insertWidget(index, self._lines[-1])
                self._lines[-1].show()
        self._match.setVisible(count != len(declared) and step.command in self.anchor.content[COMMANDS])
        super().refresh(origin)


class _OfferField(TargetField):
    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        message, span = super().stored_problem()
        return message if self.anchor.value else "", span


class OffersField(Group):
    """The nodes whose choices a node also offers, and an empty field for one more."""

    def __init__(self, anchor: Anchor, name: str) -> None:
        super().__init__(anchor, spacing=2)
        self._name = name

    def refresh(self, origin: object = None) -> None:
        count = len(self.anchor.value or ()) + 1
        while len(self.fields) > count:
            discard(self.fields.pop())
        while len(self.fields) < count:
            self.add(_OfferField(self.anchor.at(len(self.fields)), self._name, step_fields.set_offer)).show()
        super().refresh(origin)
