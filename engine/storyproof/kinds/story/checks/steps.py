"""Whether a scene's steps, calls and shared choices can be played."""

from collections.abc import Iterator

from storyproof.base.limits import MAX_STEP_DEPTH
from storyproof.base.wording import counted, did_you_mean, listed, nearest, quoted
from storyproof.expressions.conditions import FIELD_READERS, Term
from storyproof.expressions.term_types import type_of_term
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.schema import (
    COMMANDS,
    NODES,
    TAGS,
    AskStep,
    Assign,
    CallStep,
    Choice,
    ChoiceNode,
    CommandStep,
    Compute,
    NodeBase,
    Parameter,
    TagUse,
)
from storyproof.kinds.story.vocabulary import Vocabulary, printing_fixes
from storyproof.model.content import Content, Place
from storyproof.model.findings import Finding, Fix, error, use_near
from storyproof.model.records import walk

_CODE = "invalid_step"


def depth_findings(place: Place) -> Iterator[Finding]:
    """Reports the first step of a list that is just past the limit, and none of those inside it."""
    depth = sum(field in ("steps", "otherwise") for field in place.path)
    if depth == MAX_STEP_DEPTH + 1 and place.path[-1] == 0:
        message = (
            f"Steps nest past the limit of {MAX_STEP_DEPTH} levels here. "
            "Move these to a node of their own, and call it."
        )
        yield error("past_limit", place, message)


def question_findings(step: AskStep, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    variable, name = vocabulary.sound_variable(step.var), quoted(step.var)
    if variable is None or step.lacks("var"):
        return
    if variable.formula:
        message = f"{name} is a named value, which is worked out and cannot hold an answer."
    elif variable.type not in ("text", "int"):
        message = (
            f"A player types text or a number, and {name} is {variable.value_type}. Offer choices instead."
        )
    elif variable.type == "int" and None in (variable.min, variable.max):
        message = f"A player types {name}, so it needs a lowest and a highest value."
    else:
        return
    yield error(_CODE, place.at("var"), message)


def tag_findings(use: TagUse, place: Place, content: Content) -> Iterator[Finding]:
    tag = content[TAGS].get(use.tag)
    if tag is None or tag.lacks("values") or use.value is None or use.value in (values := tag.values or ()):
        return
    near = nearest(use.value, values)
    takes = f"takes {listed(map(quoted, values))}" if values else "takes no value"
    message = f"The tag {quoted(use.tag)} {takes}, so it cannot have {quoted(use.value)}.{did_you_mean(near)}"
    add = Fix(f"Add {quoted(use.value)} to its values", "add_tag_value") if use.value.strip() else None
    yield error(_CODE, place.at("value"), message, add, use_near(near), Fix("Remove the value", "set"))


def command_findings(
    step: CommandStep, place: Place, content: Content, vocabulary: Vocabulary
) -> Iterator[Finding]:
    args, command = step.args or (), content[COMMANDS].get(step.command)
    for index, arg in enumerate(args):
        yield from _secrecy_findings(arg, place.at("args", index), vocabulary)
    if command is None or step.lacks("args") or any(part.is_damaged for _, part in walk(command)):
        return
    parameters = command.parameters or ()
    if len(args) != len(parameters):
        names = listed((parameter.name for parameter in parameters), "and")
        takes = f"{counted(len(parameters), 'value')} ({names})" if parameters else "no values"
        message = f"The command {quoted(step.command)} takes {takes}, and this gives {len(args) or 'none'}."
        yield error(_CODE, place.at("args"), message)
        return
    for index, (arg, parameter) in enumerate(zip(args, parameters, strict=True)):
        if why := _argument_mismatch(arg, parameter, vocabulary):
            yield error(_CODE, place.at("args", index), f"This does not fit {quoted(parameter.name)}. {why}")


def _argument_mismatch(arg: Term, parameter: Parameter, vocabulary: Vocabulary) -> str | None:
    found = type_of_term(arg, vocabulary)
    # The game gets the value of an enum as text.
    is_word = parameter.type == "text" and found is not None and found.name == "enum"
    return vocabulary.mismatch(arg, found if found and is_word else ValueType(parameter.type))


def _secrecy_findings(arg: Term, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    """A command's values are part of what a player's program is sent."""
    for path, part in walk(arg):
        if not isinstance(part, FIELD_READERS) or not vocabulary.type_of(part.field):
            continue
        spot, name = place.at(*path), part.ref.name
        if part.ref.scope != "var":
            message = (
                f"A command cannot give away {quoted(part.field)}. "
                "Make a named value of it, and let texts print that."
            )
            yield error("non_visible_variable_in_text", spot, message)
        elif not vocabulary.is_printable(name):
            message = f"The command gives away {quoted(name)}, which is hidden from players."
            yield error("non_visible_variable_in_text", spot, message, *printing_fixes(name))


def call_findings(
    call: CallStep | Choice, place: Place, content: Content, vocabulary: Vocabulary
) -> Iterator[Finding]:
    callee, effects = content[NODES].get(call.goto), call.effects or ()
    if callee is None or call.lacks("effects") or any(effect.is_damaged for effect in effects):
        return
    given = {
        effect.var
        for effect in effects
        if type(effect) is Assign or (type(effect) is Compute and effect.sign == "=")
    }
    for name in dict.fromkeys(callee.parameters or ()):
        # A parameter that cannot be set has its error where it is listed.
        if name not in given and vocabulary.can_change(f"var.{name}"):
            message = f"The node that this calls needs a value for {quoted(name)}."
            give = Fix(f"Give {quoted(name)} its starting value", "add_argument", name)
            yield error(_CODE, place.at("effects"), message, give)


def parameter_findings(node: NodeBase, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    for index, name in enumerate(node.parameters or ()):
        if name in vocabulary.variables and vocabulary.variables[name].formula:
            message = f"{quoted(name)} is a named value, so a call cannot set it."
            yield error(_CODE, place.at("parameters", index), message, Fix("Remove it", "set"))


def offer_findings(node: ChoiceNode, place: Place, content: Content) -> Iterator[Finding]:
    ids, offers = {choice.id for choice in node.choices}, node.offers or ()
    for index, key in enumerate(offers):
        spot, remove = place.at("offers", index), Fix("Stop offering them", "set")
        if (lender := content[NODES].get(key)) is None or lender.lacks("kind"):
            continue
        if key == place.key:
            yield error(_CODE, spot, "A node offers its own choices already.", remove)
        elif type(lender) is not ChoiceNode:
            yield error(_CODE, spot, f"The node {quoted(key)} has no choices of its own to share.", remove)
        elif key in offers[:index]:
            yield error("duplicate_id", spot, f"The choices of {quoted(key)} are offered twice.", remove)
        else:
            shared = {f"{key}/{choice.id}" for choice in lender.choices}
            for clash in sorted(shared & ids):
                message = f"Another choice here has the same id as the shared choice {quoted(clash)}."
                yield error("duplicate_id", spot, message)
            ids |= shared
