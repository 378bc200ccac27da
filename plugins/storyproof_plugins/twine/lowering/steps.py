"""A page in a campaign's own terms, before it is cut into nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from storyproof_plugins.markup import Run
from storyproof_plugins.twine.lowering.conditions import ALWAYS, Condition, all_of, fields_of, negated
from storyproof_plugins.twine.lowering.variables import Variable
from storyproof_plugins.twine.statements import Snippet


@dataclass(frozen=True)
class Words(Run):
    # If so, the text is the name of its variable.
    is_placeholder: bool = False
    is_link: bool = False


@dataclass(frozen=True)
class Effect:
    variable: Variable
    value: Any
    adds: bool = False


@dataclass(frozen=True)
class Fork:
    """The first arm that holds is taken, and the last always does."""

    arms: tuple[tuple[Condition, "Steps"], ...]


@dataclass(frozen=True)
class Roll:
    arms: tuple[tuple[int, "Steps"], ...]


@dataclass(frozen=True)
class Jump:
    passage: str
    # Whether the page so far stays in sight.
    keeps_page: bool = False


@dataclass(frozen=True)
class Offer:
    label: "Steps"
    body: "Steps"
    snippet: Snippet
    once: Literal["a visit", "a game"] | None = None
    when: Condition = ALWAYS
    needs: Condition = ALWAYS
    reason: "Steps" = field(default_factory=list)


Step = Words | Effect | Fork | Roll | Jump | Offer
Steps = list[Step]


def fork(arms: list[tuple[Condition, Steps]]) -> Steps:
    """Of arms that may leave cases out, or go on past one that always holds."""
    if not any(body for _, body in arms):
        return []
    if len(arms) == 1 and arms[0][0] == ALWAYS:
        return arms[0][1]
    return [Fork((*arms, *([] if arms[-1][0] == ALWAYS else [(ALWAYS, [])])))]


def exclusive(step: Fork) -> Iterator[tuple[Condition, Steps]]:
    """Each arm under the condition that it, and no arm before it, is taken."""
    none_so_far: Condition = ALWAYS
    for condition, body in step.arms:
        yield all_of(none_so_far, condition), body
        none_so_far = all_of(none_so_far, negated(condition))


def with_arms(step: Fork | Roll, bodies: list[Steps]) -> Fork | Roll:
    return type(step)(tuple((arm[0], body) for arm, body in zip(step.arms, bodies, strict=True)))  # type: ignore[misc]


def every(steps: Steps) -> Iterator[Step]:
    """Those inside an offer are left out."""
    for step in steps:
        yield step
        if isinstance(step, Fork | Roll):
            for _, body in step.arms:
                yield from every(body)


def has(steps: Steps, *kinds: type) -> bool:
    return any(isinstance(step, kinds) for step in every(steps))


def has_words(steps: Steps) -> bool:
    return any(isinstance(step, Words) and step.text.strip() for step in every(steps))


def always_leaves(steps: Steps) -> bool:
    return any(
        isinstance(step, Jump)
        or (isinstance(step, Fork | Roll) and all(always_leaves(body) for _, body in step.arms))
        for step in steps
    )


def writes(steps: Steps) -> set[str]:
    """Also by a click that stays on the page."""
    fields = set()
    for step in every(steps):
        if isinstance(step, Effect):
            fields.add(step.variable.field)
        elif isinstance(step, Offer) and not always_leaves(step.body):
            fields |= writes(step.body)
    return fields


def tested(step: Fork) -> set[str]:
    return {field for condition, _ in step.arms for field in fields_of(condition)}


def reads(steps: Steps) -> set[str]:
    fields = set()
    for step in every(steps):
        if isinstance(step, Fork):
            fields |= tested(step)
        elif isinstance(step, Words) and step.is_placeholder:
            fields.add(f"var.{step.text}")
    return fields
