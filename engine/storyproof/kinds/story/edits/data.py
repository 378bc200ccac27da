"""Adds and changes named values, a set's starting members, phrases, tags and commands."""

from collections.abc import Callable
from typing import Literal

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.wording import quoted
from storyproof.editing.fields import append, set_field
from storyproof.editing.references import rewrite_records
from storyproof.editing.texts import add_text
from storyproof.expressions.conditions import Term, Value
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.named_values import retype_named_values
from storyproof.kinds.story.edits.renames import check_tag_value
from storyproof.kinds.story.edits.text_conditions import follow_in_texts
from storyproof.kinds.story.schema import (
    COMMANDS,
    PHRASES,
    TAGS,
    VARIABLES,
    CommandStep,
    CommandType,
    Parameter,
    Phrase,
    Tag,
    Variable,
)
from storyproof.model.content import Content
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record

BLANK_ARGUMENTS = {"int": Value(value=0), "bool": Value(value=False), "text": Value(value="")}


def _free_printed_name(content: Content, name: str) -> str:
    return unique(name, {*content[VARIABLES], *content[PHRASES]})


def add_named_value(content: Content, name: str) -> Patch:
    work = WorkingCopy(content)
    work.put(
        VARIABLES, _free_printed_name(content, name), Variable(type="int", initial=0, formula=Value(value=0))
    )
    follow_in_texts(content, work)
    return work.patch()


def set_formula(content: Content, name: str, formula: Term) -> Patch:
    work = WorkingCopy(content)
    work.set(VARIABLES.place(name, "formula"), formula)
    retype_named_values(work)
    return work.patch()


def set_held_at_start(content: Content, name: str, member: str, is_held: bool) -> Patch:
    variable = content[VARIABLES][name]
    held = variable.initial if isinstance(variable.initial, tuple) else ()
    members = tuple(
        value for value in variable.values or () if (is_held if value == member else value in held)
    )
    return set_field(content, VARIABLES.place(name, "initial"), members)


def add_phrase(content: Content, name: str) -> Patch:
    work, key = WorkingCopy(content), _free_printed_name(content, name)
    work.put(PHRASES, key, Phrase(text_key=add_text(work, "phrase", key, "text", "")))
    return work.patch()


def add_tag(content: Content, name: str) -> Patch:
    return set_field(content, TAGS.place(unique(name, content[TAGS])), Tag())


def add_tag_value(content: Content, name: str, value: str) -> Patch:
    values = content[TAGS][name].values or ()
    check_tag_value(values, value)
    return set_field(content, TAGS.place(name, "values"), (*values, value))


def remove_tag_value(content: Content, name: str, index: int) -> Patch:
    """Lines that have the value keep it, as errors."""
    values = content[TAGS][name].values or ()
    return set_field(content, TAGS.place(name, "values"), (*values[:index], *values[index + 1 :]) or None)


def add_command(content: Content, name: str) -> Patch:
    return set_field(content, COMMANDS.place(unique(name, content[COMMANDS])), CommandType())


def add_parameter(content: Content, command: str, name: str) -> Patch:
    """Each use of the command gets a 0 for it."""
    work = _with_arguments(content, command, lambda args: (*args, BLANK_ARGUMENTS["int"]))
    taken = {parameter.name for parameter in _parameters(content, command)}
    append(work, COMMANDS.place(command, "parameters"), Parameter(name=unique(name, taken), type="int"))
    return work.patch()


def remove_parameter(content: Content, command: str, index: int) -> Patch:
    work = _with_arguments(content, command, lambda args: (*args[:index], *args[index + 1 :]))
    parameters = _parameters(content, command)
    work.set(COMMANDS.place(command, "parameters"), (*parameters[:index], *parameters[index + 1 :]) or None)
    return work.patch()


def rename_parameter(content: Content, command: str, index: int, new: str) -> Patch:
    if not is_plain_word(new):
        raise EditError("A parameter's name is one word of letters, digits and _, starting with a letter.")
    if any(other.name == new and at != index for at, other in enumerate(_parameters(content, command))):
        raise EditError(f"There is already a parameter called {quoted(new)}.")
    return set_field(content, COMMANDS.place(command, "parameters", index, "name"), new)


def set_parameter_type(
    content: Content, command: str, index: int, type_name: Literal["int", "bool", "text"]
) -> Patch:
    """A blank argument becomes the new type's blank. Any other stays, and is an error if it does not fit."""
    blank = BLANK_ARGUMENTS[_parameters(content, command)[index].type]

    def retyped(args: tuple[Term, ...]) -> tuple[Term, ...]:
        return (
            (*args[:index], BLANK_ARGUMENTS[type_name], *args[index + 1 :]) if args[index] == blank else args
        )

    work = _with_arguments(content, command, retyped)
    work.set(COMMANDS.place(command, "parameters", index, "type"), type_name)
    return work.patch()


def _parameters(content: Content, command: str) -> tuple[Parameter, ...]:
    return content[COMMANDS][command].parameters or ()


def _with_arguments(
    content: Content, command: str, change: Callable[[tuple[Term, ...]], tuple[Term, ...]]
) -> WorkingCopy:
    """Changes each use that has an argument for each parameter. In any other, they cannot be matched up."""
    work, count = WorkingCopy(content), len(_parameters(content, command))

    def follow(record: Record) -> Record:
        if type(record) is CommandStep and record.command == command and len(record.args or ()) == count:
            return record.edited(args=change(record.args or ()) or None)
        return record

    rewrite_records(work, {command}, follow)
    return work
