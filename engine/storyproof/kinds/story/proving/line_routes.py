"""A route to where a player reads a line."""

from collections.abc import Iterator

from storyproof.base.identifiers import unique
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Condition, Not
from storyproof.kinds.story.proving.node_routes import find_route
from storyproof.kinds.story.proving.routes import playthrough_to
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    STORY,
    VARIABLES,
    Achievement,
    Choice,
    ChoiceNode,
)
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import RESKINS
from storyproof.model.patch import WorkingCopy
from storyproof.model.text_keys import entries, text_keys
from storyproof.packs.engine_lines import CATALOG_PREFIX
from storyproof.prover.fixpoint import Clock
from storyproof.prover.lowering import Lowering
from storyproof.prover.model import Question
from storyproof.prover.solver import Solver
from storyproof.runtime.playthrough import Playthrough
from storyproof.text.messages import DEFAULTS, PAGE_PREFIX, PREFIX
from storyproof.validation.report import RouteResult

# A node, or None for any stop, and what must hold there.
Sighting = tuple[str | None, Condition | None]
_SECONDS_FOR_SHORTEST = 1


def find_line(content: Content, key: str, clock: Clock) -> RouteResult:
    if key.startswith(PREFIX + PAGE_PREFIX):
        return RouteResult(reason="Players read this line on the web page that File ▸ Export makes.")
    if key.startswith(CATALOG_PREFIX) and key not in content[STRINGS]:
        return RouteResult(reason="Players read this line before the game begins, as on its web page.")
    uses = [
        place.at(*path)
        for place, record in entries(content)
        for path, each in text_keys(record)
        if each == key
    ]
    sightings = (
        _of_message(content, key.removeprefix(PREFIX))
        if key in DEFAULTS
        else (sighting for place in uses for sighting in _of_place(content, place))
    )
    first = None
    for node_id, condition in sightings:
        found = (
            _anywhere(content, condition, clock)
            if node_id is None
            else find_route(content, node_id, condition, clock, _SECONDS_FOR_SHORTEST)
        )
        if found.route or not found.is_proved:
            return found
        first = first or found
    fallbacks = filter(None, (_before_fallback(content, place, clock) for place in uses))
    return next(fallbacks, first or RouteResult(reason="A playtest never shows this line.", is_proved=True))


def _before_fallback(content: Content, place: Place, clock: Clock) -> RouteResult | None:
    """No condition says that a `once` choice is spent, so this asks where the fallback can be taken."""
    choice = content.at(place.parent)
    if not (isinstance(choice, Choice) and choice.fallback and place.path[-1] == "label_key"):
        return None
    solver, question = Solver(Lowering().model(content)), Question("way", place.key, int(place.path[1]))
    if question not in solver.asked:
        return None
    if step := solver.settle(question, clock):
        return RouteResult(playthrough_to(content, step))
    undecided = "No route was found, nor a proof that there is none."
    return (
        None if question in solver.never else RouteResult(reason=f"{undecided} {solver.obstacle(question)}")
    )


def _anywhere(content: Content, condition: Condition | None, clock: Clock) -> RouteResult:
    """Asked as whether an achievement with this condition could be earned."""
    if condition is None:
        return RouteResult(Playthrough("1", (), packs=tuple(content[RESKINS])), is_shortest=True)
    work, achievements = WorkingCopy(content), content.one(STORY).achievements
    name = unique("sighting", {each.id for each in achievements})
    probe = Achievement(id=name, name_key="", description_key="", condition=condition, hidden=True)
    work.set(STORY.place("", "achievements"), (*achievements, probe))
    solver, question = Solver(Lowering().model(work)), Question("achievement", name)
    if step := solver.settle(question, clock):
        return RouteResult(playthrough_to(content, step))
    if question in solver.never:
        return RouteResult(reason="No playthrough comes to where this line is shown.", is_proved=True)
    return RouteResult(
        reason=f"No route was found, nor a proof that there is none. {solver.obstacle(question)}"
    )


def _of_place(content: Content, place: Place) -> Iterator[Sighting]:
    holder = content.at(Place(place.table, place.key, place.path[:2]))
    if isinstance(holder, Choice):
        is_reason = place.path[-1] == "requirement_fail_key"
        yield from _of_choice(content[NODES][place.key], holder, is_locked=is_reason)  # type: ignore[arg-type]
    elif place.table == NODES.name:
        yield place.key, getattr(holder, "when", None)
    elif place.table == CAST.name:
        for node_id, node in content[NODES].items():
            yield from ((node_id, each.when) for each in node.passages or () if each.speaker == place.key)
    elif isinstance(holder, Achievement):
        yield None, _is(f"achieved.{holder.id}", True)
    elif place.table == VARIABLES.name and (variable := content[VARIABLES][place.key]).visible:
        value = place.path[-1] == "true" if variable.type == "bool" else place.path[-1]
        is_plain = place.path == ("label_key",) or value == variable.initial
        yield None, None if is_plain else _is(f"var.{place.key}", value)


def _of_choice(node: ChoiceNode, choice: Choice, is_locked: bool) -> Iterator[Sighting]:
    parts = [choice.show_when] if choice.show_when else []
    if is_locked and not choice.requirements:
        return
    parts += [Not(not_=choice.requirements)] if is_locked and choice.requirements else []
    if choice.fallback:
        others = (each for each in node.choices if not each.fallback)
        gates = tuple(AllOf(all=tuple(filter(None, (each.show_when, each.requirements)))) for each in others)
        parts.append(Not(not_=AnyOf(any=gates)))
    yield node.id, AllOf(all=tuple(parts)) if parts else None


def _of_message(content: Content, code: str) -> Iterator[Sighting]:
    if code == "the_end":
        yield None, Comparison(field="ending", operator="not_equals")
    elif code == "achievement":
        yield from ((None, _is(f"achieved.{each.id}", True)) for each in content.one(STORY).achievements)
    elif code in ("yes", "no"):
        for name, each in content[VARIABLES].items():
            if each.visible and each.type == "bool" and not each.value_keys:
                yield None, None if each.initial == (code == "yes") else _is(f"var.{name}", code == "yes")
    elif code == "requirement_unmet":
        for node in content[NODES].values():
            for choice in node.choices if isinstance(node, ChoiceNode) else ():
                yield from () if choice.requirement_fail_key else _of_choice(node, choice, is_locked=True)  # type: ignore[arg-type]


def _is(field: str, value: bool | int | str) -> Comparison:
    return Comparison(field=field, operator="equals", value=value)
