"""The edits that mend a story's steps, phrases, tags and commands."""

from storyproof.editing import fields
from storyproof.editing.kind import FixEdit
from storyproof.editing.texts import add_text
from storyproof.expressions.conditions import Value
from storyproof.expressions.term_types import type_of_term
from storyproof.kinds.story.edits.step_fields import fill_arguments, starting_argument
from storyproof.kinds.story.schema import (
    COMMANDS,
    PHRASES,
    TAGS,
    VARIABLES,
    CallStep,
    CommandType,
    EffectsStep,
    GoStep,
    Parameter,
    Phrase,
    Tag,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy


def _declare_tag(content: Content, place: Place, _: None) -> Patch:
    use = content.at(place.parent)
    return fields.set_field(content, TAGS.place(use.tag), Tag(values=(use.value,) if use.value else None))


def _add_tag_value(content: Content, place: Place, _: None) -> Patch:
    use = content.at(place.parent)
    values = (*(content[TAGS][use.tag].values or ()), use.value)
    return fields.set_field(content, TAGS.place(use.tag, "values"), values)


def _declare_command(content: Content, place: Place, _: None) -> Patch:
    """Its parameters take the types of this step's values."""
    step, vocabulary, parameters = content.at(place.parent), Vocabulary(content), []
    for number, arg in enumerate(step.args or (), 1):
        name = found.name if (found := type_of_term(arg, vocabulary)) else "int"
        parameters.append(
            Parameter(name=f"value_{number}", type=name if name == "int" or name == "bool" else "text")
        )
    command = CommandType(parameters=tuple(parameters) or None)
    return fields.set_field(content, COMMANDS.place(step.command), command)


def _declare_phrase(content: Content, _: Place, name: str) -> Patch:
    work = WorkingCopy(content)
    work.put(PHRASES, name, Phrase(text_key=add_text(work, "phrase", name, "text", name.replace("_", " "))))
    return work.patch()


def _add_argument(content: Content, place: Place, name: str) -> Patch:
    work = WorkingCopy(content)
    fields.append(work, place, starting_argument(name, content[VARIABLES][name]))
    return work.patch()


def _call_to_jump(content: Content, place: Place, _: None) -> Patch:
    """A call's arguments are kept, as effects before the jump."""
    if not isinstance(call := content.at(place), CallStep):
        return fields.set_field(content, place.at("call"), None)
    steps, index = content.at(place.parent), int(place.path[-1])
    arguments = [EffectsStep(kind="effects", effects=call.effects)] if call.effects else []
    jump = GoStep(kind="go", goto=call.goto)
    return fields.set_field(content, place.parent, (*steps[:index], *arguments, jump, *steps[index + 1 :]))


def _choices_to_calls(content: Content, _: Place, choices: tuple[Place, ...]) -> Patch:
    work = WorkingCopy(content)
    for place in choices:
        work.set(place.at("call"), True)
        work.apply(fill_arguments(work, place))
    return work.patch()


def _make_constant(content: Content, place: Place, _: None) -> Patch:
    variable = content[VARIABLES][place.key]
    return fields.set_field(
        content, place, variable.edited(formula=Value(value=variable.initial), min=None, max=None)
    )


LANGUAGE_FIXES: dict[str, FixEdit] = {
    "make_printable": lambda content, _, name: fields.set_field(
        content, VARIABLES.place(name, "printable"), True
    ),
    "declare_tag": _declare_tag,
    "add_tag_value": _add_tag_value,
    "declare_command": _declare_command,
    "declare_phrase": _declare_phrase,
    "add_argument": _add_argument,
    "call_to_jump": _call_to_jump,
    "choices_to_calls": _choices_to_calls,
    "make_constant": _make_constant,
}
