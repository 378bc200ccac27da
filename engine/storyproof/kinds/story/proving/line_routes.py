"""A route to where a player reads a line."""

from collections.abc import Iterator
from typing import NamedTuple

from storyproof.base.identifiers import unique
from storyproof.editing.references import texts_printing
from storyproof.expressions.conditions import AllOf, Condition, Not
from storyproof.expressions.tree import TRUE, Binary, Constant, Expr, Ref
from storyproof.kinds.story.compiler.story import compile_story, place_of
from storyproof.kinds.story.proving.node_routes import find_route
from storyproof.kinds.story.proving.routes import playthrough_to
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import RESKINS
from storyproof.narrative.program import (
    ACHIEVED,
    ENDING,
    VARIABLE,
    AchievementRule,
    ChoicePoint,
    Choose,
    Input,
    Program,
)
from storyproof.packs.engine_lines import CATALOG_PREFIX
from storyproof.prover.fixpoint import Clock
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Question
from storyproof.prover.solver import Solver
from storyproof.runtime.playthrough import Playthrough
from storyproof.text.messages import DEFAULTS, PAGE_PREFIX, PREFIX
from storyproof.validation.report import RouteResult

_SECONDS_FOR_SHORTEST = 1


class _AtNode(NamedTuple):
    """A line is shown at this node, if these hold there."""

    node: str
    condition: Condition | None = None
    last_resort: Expr | None = None


def find_line(content: Content, key: str, clock: Clock) -> RouteResult:
    if key.startswith(PREFIX + PAGE_PREFIX):
        return RouteResult(reason="Players read this line on the web page that File ▸ Export makes.")
    if key.startswith(CATALOG_PREFIX) and key not in content[STRINGS]:
        return RouteResult(reason="Players read this line before the game begins, as on its web page.")
    program, first = compile_story(content), None
    is_message = key in DEFAULTS
    for spot in (
        _spots_of_message(content, program, key.removeprefix(PREFIX))
        if is_message
        else _spots(content, program, key)
    ):
        if isinstance(spot, _AtNode):
            found = find_route(
                content, spot.node, spot.condition, clock, _SECONDS_FOR_SHORTEST, spot.last_resort
            )
        else:
            found = _at_any_stop(content, program, spot, clock)
        if found.route or not found.is_proved:
            return found
        first = first or found
    return first or RouteResult(reason="A playtest never shows this line.", is_proved=True)


def _at_any_stop(content: Content, program: Program, test: Expr, clock: Clock) -> RouteResult:
    """Asked as whether an achievement with this test could be earned."""
    if test is TRUE:
        return RouteResult(Playthrough("1", (), packs=tuple(content[RESKINS])), is_shortest=True)
    name = unique("probe", {rule.id for rule in program.achievements})
    probed = program._replace(achievements=(*program.achievements, AchievementRule(name, test)))
    solver, question = Solver(Lowering().model(probed)), Question("achievement", name)
    if step := solver.settle(question, clock):
        return RouteResult(playthrough_to(content, solver.model, step))
    if question in solver.never:
        return RouteResult(reason="No playthrough comes to where this line is shown.", is_proved=True)
    return RouteResult(
        reason=f"No route was found, nor a proof that there is none. {solver.obstacle(question)}"
    )


def _spots(content: Content, program: Program, key: str) -> Iterator[_AtNode | Expr]:
    """Where a text is shown: at a node, or at any stop where a test holds."""
    keys = _showing(content, program, key)
    for node_id, block in program.blocks.items():
        if isinstance(block.exit, Input) and block.exit.prompt_key in keys:
            yield _AtNode(node_id)
        for line in block.lines:
            if line.text_key in keys or key == program.speakers.get(line.speaker or ""):
                yield _AtNode(
                    node_id,
                    None
                    if line.test is TRUE
                    else content.at(place_of(content, node_id, (*line.path, "when"))),
                )
    for node_id, place, choice in _choices(content, program):
        if choice.label_key in keys:
            yield from _spots_of_choice(content, node_id, place, choice, is_locked=False)
        if choice.reason_key in keys:
            yield from _spots_of_choice(content, node_id, place, choice, is_locked=True)
    yield from (
        Ref(ACHIEVED, rule.id)
        for rule in program.achievements
        if key in (rule.name_key, rule.description_key)
    )
    for name, variable in program.variables.items():
        if key == variable.label_key:
            yield TRUE
        for text, value_key in variable.value_keys.items() if variable.label_key is not None else ():
            if key == value_key:
                yield (
                    Ref(VARIABLE, name, text)
                    if isinstance(variable.initial, tuple)
                    else _has_value(
                        program, name, text == "true" if isinstance(variable.initial, bool) else text
                    )
                )


def _showing(content: Content, program: Program, key: str) -> set[str]:
    """The text's own key, and if it is a phrase, the keys of the texts that print it."""
    keys = [key]
    for found in keys:
        for name in (name for name, phrase in program.phrases.items() if phrase == found):
            keys += texts_printing(content, name).difference(keys)
    return set(keys)


def _spots_of_message(content: Content, program: Program, code: str) -> Iterator[_AtNode | Expr]:
    if code == "the_end":
        yield Binary("not_equals", ENDING, Constant(None))
    elif code == "achievement":
        yield from (Ref(ACHIEVED, rule.id) for rule in program.achievements)
    elif code in ("yes", "no"):
        for name, variable in program.variables.items():
            if (
                variable.label_key is not None
                and isinstance(variable.initial, bool)
                and not variable.value_keys
            ):
                yield _has_value(program, name, code == "yes")
    elif code == "requirement_unmet":
        for node_id, place, choice in _choices(content, program):
            if not choice.reason_key:
                yield from _spots_of_choice(content, node_id, place, choice, is_locked=True)


def _choices(content: Content, program: Program) -> Iterator[tuple[str, Place, ChoicePoint]]:
    for node_id, block in program.blocks.items():
        if isinstance(exit := block.exit, Choose):
            for link, choice in zip(exit.links, exit.choices, strict=True):
                yield node_id, place_of(content, node_id, link.path), choice


def _spots_of_choice(
    content: Content, block: str, place: Place, choice: ChoicePoint, is_locked: bool
) -> Iterator[_AtNode]:
    gates = dict(choice.gates)
    if is_locked and "requirements" not in gates:
        return
    parts = [content.at(place.at("show_when"))] if "show_when" in gates else []
    parts += [Not(not_=content.at(place.at("requirements")))] if is_locked else []
    yield _AtNode(block, AllOf(all=tuple(parts)) if parts else None, gates.get("fallback"))


def _has_value(program: Program, name: str, value: bool | str) -> Expr:
    return (
        TRUE
        if value == program.variables[name].initial
        else Binary("equals", Ref(VARIABLE, name), Constant(value))
    )
