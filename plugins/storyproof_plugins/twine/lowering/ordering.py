"""Twine runs a page from top to bottom. A node applies effects, then shows prose, then offers choices.

So the links are lifted out to the end, and logic is moved ahead of prose where that changes nothing.
Where a link or half a sentence depends on a test whose answer does not last, a flag remembers the answer.
"""

import re
from dataclasses import replace

from storyproof_plugins.twine.lowering.conditions import ALWAYS, Condition, all_of, is_true, negated
from storyproof_plugins.twine.lowering.steps import (
    Effect,
    Fork,
    Jump,
    Offer,
    Roll,
    Steps,
    Words,
    always_leaves,
    every,
    exclusive,
    fork,
    has,
    has_words,
    reads,
    tested,
    with_arms,
    writes,
)
from storyproof_plugins.twine.lowering.variables import Variable, Variables

_SENTENCE_END = re.compile(r"""(?:[.!?…:。！？]["'”’»)]*|\n)\s*$""")


class Ordering:
    """Of one page."""

    def __init__(self, variables: Variables, steps: Steps) -> None:
        self._variables = variables
        self._flags: list[Variable] = []
        self.offers: list[Offer] = []
        steps = self._parted(self._lifted(steps, ALWAYS, _clicked(steps)))
        self.offers = [replace(offer, body=self._parted(offer.body)) for offer in self.offers]
        self.steps: Steps = [*(Effect(variable, False) for variable in self._flags), *steps]

    def _flag(self) -> Variable:
        self._flags.append(self._variables.helper(f"page_flag_{len(self._flags) + 1}"))
        return self._flags[-1]

    def _lifted(self, steps: Steps, guard: Condition, later: set[str]) -> Steps:
        last_write = {field: at for at, step in enumerate(steps) for field in writes([step])}
        left: Steps = []
        for at, step in enumerate(steps):
            if isinstance(step, Offer):
                self._offer(step, guard, later | last_write.keys())
            elif isinstance(step, Fork | Roll) and has([step], Offer):
                changing = later | {field for field, last in last_write.items() if last >= at}
                left.append(with_arms(step, self._lifted_arms(step, guard, changing)))
            else:
                left.append(step)
        return left

    def _lifted_arms(self, step: Fork | Roll, guard: Condition, changing: set[str]) -> list[Steps]:
        if isinstance(step, Fork) and tested(step).isdisjoint(changing):
            return [self._lifted(body, all_of(guard, test), changing) for test, body in exclusive(step)]
        bodies: list[Steps] = []
        for _, body in step.arms:
            flag = self._flag() if has(body, Offer) else None
            bodies.append(
                [Effect(flag, True), *self._lifted(body, is_true(flag.field), changing)] if flag else body
            )
        return bodies

    def _offer(self, offer: Offer, guard: Condition, changing: set[str]) -> None:
        at, when, body = len(self.offers), all_of(guard, offer.when), offer.body
        if always_leaves(body) or not (offer.once == "a visit" or has(body, Offer)):
            body = self._lifted(body, guard, changing) if has(body, Offer) else body
            del self.offers[at:]
        else:
            clicked = is_true((flag := self._flag()).field)
            body = [Effect(flag, True), *self._lifted(body, clicked, changing)]
            when = all_of(when, negated(clicked)) if offer.once else when
        self.offers.insert(at, replace(offer, when=when, body=body))

    def _parted(self, steps: Steps, is_mid_sentence: bool = False) -> Steps:
        done: Steps = []
        for step in steps:
            if isinstance(step, Fork | Roll):
                step = with_arms(step, [self._parted(body, is_mid_sentence) for _, body in step.arms])
                done += self._logic_then_prose(step, is_mid_sentence)
            else:
                done.append(step)
            is_mid_sentence = _ends_mid_sentence([step], is_mid_sentence)
        return done

    def _logic_then_prose(self, step: Fork | Roll, is_mid_sentence: bool) -> Steps:
        if not has([step], Effect, Jump, Roll):
            return [step]
        if not has_words([step]):
            return [
                _without_words(step),
                *([Words("\n")] if has([step], Words) and not is_mid_sentence else []),
            ]
        if has([step], Jump) or not all(_is_logic_first(body) for _, body in step.arms):
            return [step]
        logic = [[step for step in body if has([step], Effect, Roll)] for _, body in step.arms]
        prose = [[step for step in body if not has([step], Effect, Roll)] for _, body in step.arms]
        if isinstance(step, Fork) and tested(step).isdisjoint(writes([step])):
            return [with_arms(step, logic), with_arms(step, prose)]
        if not is_mid_sentence and not _ends_mid_sentence([step], False):
            return [step]
        flags = [self._flag() for _ in step.arms[:-1]]
        marks: list[Steps] = [
            [Effect(variable, variable is flag) for variable in flags[: at + 1]]
            for at, flag in enumerate([*flags, None])
        ]
        tests = [*(is_true(variable.field) for variable in flags), ALWAYS]
        marked = with_arms(step, [[*mark, *body] for mark, body in zip(marks, logic, strict=True)])
        return [marked, *fork(list(zip(tests, prose, strict=True)))]


def _clicked(steps: Steps) -> set[str]:
    """What a click that stays on the page may change."""
    return writes([offer for offer in every(steps) if isinstance(offer, Offer)])


def _without_words(step: Fork | Roll) -> Fork | Roll:
    def logic(body: Steps) -> Steps:
        kept = (step for step in body if has([step], Effect, Jump, Roll))
        return [
            _without_words(kept_step) if isinstance(kept_step, Fork | Roll) else kept_step
            for kept_step in kept
        ]

    return with_arms(step, [logic(body) for _, body in step.arms])


def _is_logic_first(steps: Steps) -> bool:
    """Whether all its logic can be done before any of its prose is shown."""
    read: set[str] = set()
    for step in steps:
        if not has([step], Effect, Roll):
            read |= reads([step])
        elif has([step], Words) or not read.isdisjoint(writes([step])):
            return False
    return True


def _ends_mid_sentence(steps: Steps, otherwise: bool) -> bool:
    for step in reversed(steps):
        if isinstance(step, Words) and step.text.strip(" \t"):
            return not step.is_link and not _SENTENCE_END.search(step.text[-40:])
        if isinstance(step, Fork | Roll) and has_words([step]):
            return any(_ends_mid_sentence(body, False) for _, body in step.arms)
    return otherwise
