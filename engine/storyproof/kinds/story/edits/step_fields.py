"""Sets those fields of a scene that depend on a declaration or on another node."""

import re
from typing import Literal

from storyproof.base.errors import EditError
from storyproof.base.wording import quoted
from storyproof.editing.fields import set_field
from storyproof.expressions.conditions import Value
from storyproof.expressions.tokens import is_plain_word
from storyproof.kinds.story.edits.data import BLANK_ARGUMENTS, add_command
from storyproof.kinds.story.edits.links import link_by_name
from storyproof.kinds.story.edits.nodes import added_nodes, change_kind
from storyproof.kinds.story.schema import (
    COMMANDS,
    NODES,
    VARIABLES,
    Assign,
    Compute,
    Effect,
    TagUse,
    Variable,
)
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy


def set_callee(content: Content, place: Place, name: str) -> Patch:
    """Points a call at a node and fills in its arguments. A new name makes a node that returns."""
    work = WorkingCopy(content)
    work.apply(linked := link_by_name(content, place, name))
    for node_id in added_nodes(linked):
        work.apply(change_kind(work, node_id, "return"))
    if work.at(place) != content.at(place):
        unwanted = {*_parameters(content, content.at(place))} - {*_parameters(work, work.at(place))}
        kept = tuple(effect for effect in work.at(place.parent).effects or () if effect.var not in unwanted)
        work.set(place.parent.at("effects"), kept)
        work.apply(fill_arguments(work, place.parent))
    return work.patch()


def missing_arguments(content: Content, place: Place) -> list[str]:
    """The declared parameters of a call's target that the call does not set."""
    call = content.at(place)
    given = {effect.var for effect in call.effects or ()}
    return [
        name for name in _parameters(content, call.goto) if name in content[VARIABLES] and name not in given
    ]


def _parameters(content: Content, node_id: str) -> tuple[str, ...]:
    return content.at(NODES.place(node_id, "parameters")) or ()


def fill_arguments(content: Content, place: Place) -> Patch:
    """Each parameter that a call does not set gets its starting value. What the writer typed stays."""
    added = (starting_argument(name, content[VARIABLES][name]) for name in missing_arguments(content, place))
    return set_field(content, place.at("effects"), (*(content.at(place).effects or ()), *added) or None)


def starting_argument(name: str, variable: Variable) -> Effect:
    if isinstance(variable.initial, tuple):
        return Compute(op="compute", var=name, sign="=", term=Value(value=variable.initial))
    return Assign(op="set", var=name, value=variable.initial)


def set_command(content: Content, place: Place, name: str) -> Patch:
    """Gives the step one argument for each parameter. It keeps its arguments if the command is the same."""
    step, declared = content.at(place.parent), content[COMMANDS].get(name)
    if declared is None:
        return set_field(content, place, name)
    kept = (step.args or ()) if step.command == name else ()
    args = tuple(
        kept[index] if index < len(kept) else BLANK_ARGUMENTS[parameter.type]
        for index, parameter in enumerate(declared.parameters or ())
    )
    return set_field(content, place.parent, step.edited(command=name, args=args or None))


def set_new_command(content: Content, place: Place) -> Patch:
    work = WorkingCopy(content)
    work.apply(added := add_command(content, "new_command"))
    work.apply(set_command(work, place, added.within(COMMANDS)[0].key))
    return work.patch()


def declare_answer(content: Content, name: str, type_name: Literal["text", "int"]) -> Patch:
    """Declares a variable for what a player types. Texts may print it, since the player knows it already."""
    if not is_plain_word(name):
        raise EditError(f"{quoted(name)} cannot name a variable. Use one word, such as player_name.")
    if name in content[VARIABLES]:
        raise EditError(f"There is already a variable called {quoted(name)}.")
    variable = Variable(type=type_name, initial="" if type_name == "text" else 0, printable=True)
    return set_field(content, VARIABLES.place(name), variable)


def tags_text(content: Content, place: Place) -> str:
    uses = content.at(place) or ()
    return " ".join(f"#{use.spelled}" for use in uses)


def set_line_tags(content: Content, place: Place, text: str) -> Patch:
    """Reads `#shake #music:organ`, or the same with commas between."""
    typed = (word.partition(":") for word in re.split("[#,]", text) if word.strip())
    uses = tuple(TagUse(tag=tag.strip(), value=value.strip() or None) for tag, _, value in typed)
    return set_field(content, place, uses or None)


def set_parameters(content: Content, place: Place, text: str) -> Patch:
    names = dict.fromkeys(name.strip() for name in text.split(",") if name.strip())
    return set_field(content, place, tuple(names) or None)


def set_offer(content: Content, place: Place, name: str) -> Patch:
    """Sets or appends one of the nodes whose choices a node also offers. An empty name removes it."""
    work = WorkingCopy(content)
    work.apply(link_by_name(content, place, name))
    work.set(place.parent, tuple(filter(None, work.at(place.parent))) or None)
    return work.patch()
