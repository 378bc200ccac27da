"""Answering every question about one version of a story: the cheap ways first."""

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator

from oxidd.util import DDMemoryError

from storyproof.base.limits import MAX_INT
from storyproof.base.wording import listed, quoted
from storyproof.narrative.program import VARIABLE
from storyproof.prover.computed import TooWide
from storyproof.prover.domains import EXACT_CODES
from storyproof.prover.fixpoint import Clock, OutOfTime
from storyproof.prover.forward import Forward
from storyproof.prover.locks import Locks
from storyproof.prover.logic import Formula, mask_of
from storyproof.prover.model import Edge, Model, Question, Step
from storyproof.prover.random_play import RandomPlay
from storyproof.prover.refusals import Draws, Refusals, TooManyDraws
from storyproof.prover.search import Goal, Search, Unbounded
from storyproof.prover.slots import Slot
from storyproof.prover.state_sets import Space

NO_MEMORY = (
    "It needs more memory than the prover may use. Fewer variables that depend on each other would help."
)
_TOO_MANY_DRAWS = "It depends on how several random nodes fall together. Smaller weights would help."

_FIRST_ALLOWANCE = 0.5
_SMALL_CACHE, _LARGE_CACHE = 18, 23
# A search takes a sweep for each value of a counter, so with more values than this it is slow.
_WIDE = 1000
_MOST_COUNTED = 200_000


def _name(slot: Slot) -> str:
    return slot.ref.name if slot.ref.scope == VARIABLE else slot.ref.field


def _beyond_windows(slots: list[Slot]) -> str:
    if unlimited := [slot for slot in slots if MAX_INT in (-slot.domain.low, slot.domain.high)]:
        names = listed((quoted(_name(slot)) for slot in unlimited), "and")
        return f"It depends on how far {names} can go. A lowest and a highest value would help."
    names = listed((quoted(_name(slot)) for slot in slots), "and")
    return f"It depends on every value of {names}. A range of {EXACT_CODES:,} or less would help."


class Solver:
    """`played.yes` and `never` hold the verdicts. A question in neither is undecided."""

    def __init__(self, model: Model, earlier: "Solver | None" = None) -> None:
        self.model = model
        self.played = RandomPlay(model)
        self.yes = self.played.yes
        self.never: set[Question] = set()
        # Why a question is undecided, where the cause is not time.
        self._obstacles: dict[Question, str] = {}
        self._is_warm = earlier is not None
        self._wide = [slot for slot in model.layout.slots.values() if slot.domain.top > _WIDE]
        names = listed((quoted(_name(slot)) for slot in self._wide), "and", most=4)
        smaller = f"a smaller range for {names}" if names else "smaller ranges for numbers"
        self._no_time = f"The time ran out. More time may settle it, and so may {smaller}."
        self.asked = {
            question: when for key in model.order.points for question, when, _ in model.points[key].questions
        }
        self.stands = [
            Question("soft_lock", key) for key in model.order.points if model.points[key].is_choice
        ]
        # Without chance, a choice that can be refused always is, and that is an ordinary soft lock.
        has_chance = any(model.points[key].weights for key in model.risky)
        # Each value that the host game sets is an action, after which the dice are others.
        has_chance &= not any(variable.is_set_by_game for variable in model.program.variables.values())
        self._retries = [
            Question("stuck", stand.subject)
            for stand in (self.stands if has_chance else ())
            if any(edge.target in model.risky for edge in model.points[stand.subject].edges)
        ]
        # For each node where a player can be stuck, the dice that refuse every choice there.
        self.fatal_draws: dict[str, Draws] = {}
        self.questions = [*self.asked, *model.latched, *self.stands, *self._retries]
        if earlier and earlier.model.layout is model.layout:
            self._use(earlier.search.space)
            self.search.inherit(earlier.search.proofs, earlier.model)
        else:
            self._use(Space(model.layout, min(_SMALL_CACHE, 10 + model.layout.bits)))
        if earlier:
            self.played.retrace([*earlier.yes.values(), *earlier.search.found], earlier.model)

    def _use(self, space: Space) -> None:
        self.search = Search(self.model, space, self.played)
        self.locks = Locks(self.search)
        self.refusals = Refusals(self.search)
        self._forward: Forward | None = None

    def is_open(self, question: Question) -> bool:
        return question not in self.yes and question not in self.never

    def open_questions(self) -> list[Question]:
        return [
            question for question in self.questions if question not in self.yes and question not in self.never
        ]

    def obstacle(self, question: Question) -> str:
        return self._obstacles.get(question, self._no_time)

    def always_trips(self, edge: Edge) -> bool:
        """Whether a way is known to be open, and yet no step along it gets past the settle guard."""
        way, model = Question("way", edge.source, edge.way), self.model
        return (
            not model.risky.isdisjoint((edge.source, edge.target))
            and Question("enter", edge.target) in self.never
            and (way if way in self.asked or way in model.latched else Question("enter", edge.source))
            in self.yes
        )

    def solve(self, clock: Clock, questions: list[Question] | None = None) -> None:
        """Each round gives every question that is left four times as long as the round before."""
        questions = self.questions if questions is None else questions
        allowance = _FIRST_ALLOWANCE + len(self.model.points) / 5000
        with contextlib.suppress(OutOfTime):
            clock.tick()
            if questions is self.questions:
                self.played.explore(clock, patience=300 if self._is_warm else 3000)
            for attempt in itertools.count():
                self._round(questions, clock, allowance)
                left = [question for question in questions if self.is_open(question)]
                is_stuck = all(question in self._obstacles for question in left)
                if not left or (is_stuck and attempt):
                    return
                allowance *= 4
                if self._wide and not attempt and not is_stuck:
                    self._count_up(left, clock.part(allowance))
                    if not any(map(self.is_open, left)):
                        return
                if not is_stuck and self.search.space.cache_bits < _LARGE_CACHE:
                    # A large cache is slow to make, and makes hard questions many times faster.
                    self._use(Space(self.model.layout, _LARGE_CACHE))
                self.played.explore(clock, patience=20_000, lingers=True)
                self._go_forward(clock.part(2 * allowance))

    def settle(self, question: Question, clock: Clock) -> Step | None:
        """Solves one question alone."""
        self.solve(clock, [question])
        return self.yes.get(question)

    def goal(self, sets: dict[str, Formula]) -> Goal:
        mask, where = 0, {when: self.search.space.where(when) for when in set(sets.values())}
        for when in where:
            mask |= mask_of(when)
        return Goal({key: where[when] for key, when in sets.items() if when is not False}, mask)

    def goal_of(self, question: Question) -> Goal:
        if question in self.asked:
            return self.goal({question.subject: self.asked[question]})
        flag = self.model.latched[question]
        latched = self.search.space.only(flag, flag)
        return Goal({key: latched for key, point in self.model.points.items() if point.is_stop}, flag)

    def ask(self, name: Hashable, goal: Goal, clock: Clock) -> Step | None:
        """Raises `OutOfTime`, `Unbounded` or `DDMemoryError` where it cannot say."""
        if self._forward and not goal.mask & ~self._forward.mask:
            with contextlib.suppress(Unbounded):
                if found := self._forward.ask(goal, clock):
                    self.search.found.append(found)
                    self.played.visit(found)
                return found
        return self.search.ask(name, goal, clock)

    def _round(self, questions: list[Question], clock: Clock, allowance: float) -> None:
        for question in questions:
            if question in self.yes or question in self.never or question.kind in ("soft_lock", "stuck"):
                continue
            if self._is_plainly_never(question):
                self.never.add(question)
                continue
            with self._attempt([question], clock):
                if self.ask(question, self.goal_of(question), clock.part(allowance)) is None:
                    self.never.add(question)
        if questions is self.questions:
            with self._attempt(self.stands, clock):
                self._find_locks(clock, allowance)
            for question in filter(self.is_open, self._retries):
                with self._attempt([question], clock):
                    self._find_stuck(question, clock.part(allowance))

    def _find_stuck(self, question: Question, clock: Clock) -> None:
        key = question.subject
        if found := self.refusals.find_stuck(key, lambda goal: self.ask(question, goal, clock), clock):
            self.yes[question], self.fatal_draws[key] = found
        else:
            self.never.add(question)

    @contextlib.contextmanager
    def _attempt(self, questions: list[Question], clock: Clock) -> Iterator[None]:
        try:
            yield
        except OutOfTime:
            clock.tick()
        except DDMemoryError:
            self._obstacles |= dict.fromkeys(questions, NO_MEMORY)
            self.search.space.manager.gc()
        except TooWide as error:
            names = listed((quoted(ref.name or ref.scope) for ref in error.args[0]), "and")
            advice = f"It does arithmetic on too many values of {names}. Smaller ranges would help."
            self._obstacles |= dict.fromkeys(questions, advice)
        except TooManyDraws:
            self._obstacles |= dict.fromkeys(questions, _TOO_MANY_DRAWS)
        except Unbounded as error:
            fuzzy = [slot for slot in self.model.layout.within(error.args[0]) if slot.domain.is_fuzzy]
            self._obstacles |= dict.fromkeys(questions, _beyond_windows(fuzzy))

    def _is_plainly_never(self, question: Question) -> bool:
        if self.asked.get(question) is False:
            return True
        if question.kind in ("achievement", "trip"):
            return False
        if question.kind != "enter":
            return Question("enter", question.subject) in self.never
        # A risky node is entered only in steps that are not rejected, so its verdicts say less.
        return question.subject != self.model.start.point and all(
            edge.source not in self.model.risky
            and not self.never.isdisjoint(
                (Question("enter", edge.source), Question("way", edge.source, edge.way))
            )
            for edge in self.search.schedule.edges_fed_by(question.subject)
        )

    def _open_mask(self) -> int:
        mask = self.model.gate_mask()
        for question in self.open_questions():
            mask |= mask_of(self.asked.get(question, True)) | self.model.latched.get(question, 0)
        return self.model.closed(mask)

    def _count_up(self, questions: list[Question], clock: Clock) -> None:
        """Plays state by state, which takes a counter far sooner than a search does."""
        bits = sum(slot.all_bits for slot in self.model.layout.within(self._open_mask()))
        with contextlib.suppress(OutOfTime):
            for count, step in enumerate(itertools.islice(self.model.breadth_first(bits), _MOST_COUNTED)):
                self.played.visit(step)
                if not count % 1000:
                    clock.tick()
                    if not any(map(self.is_open, questions)):
                        return

    def _go_forward(self, clock: Clock) -> None:
        if self._forward:
            return
        with contextlib.suppress(OutOfTime, DDMemoryError, TooWide):
            self._forward = Forward(
                self.model, self.search.space, self.search.schedule, self._open_mask(), clock
            )

    def _find_locks(self, clock: Clock, allowance: float) -> None:
        for question in self.stands:
            if Question("enter", question.subject) in self.never:
                self.never.add(question)
            elif (stuck := self.yes.get(Question("dead_end", question.subject))) and self.locks.can_end(
                stuck
            ) is False:
                self.yes[question] = stuck
        left = {stand.subject: stand for stand in self.stands if self.is_open(stand)}
        try:
            if left:
                self.locks.work_out(clock.part(allowance), self._forward)
        except (OutOfTime, DDMemoryError):
            self._find_locks_by_play(
                clock.part(2 * allowance), lambda: all(question in self.yes for question in left.values())
            )
            raise
        while left:
            possible, certain = self.locks.goal(left, certain=False), self.locks.goal(left, certain=True)
            self.never.update(left.pop(key) for key in left.keys() - possible.sets.keys())
            self._note_played_locks(certain)
            if all(question not in self.yes for question in left.values()):
                if (found := self.ask("certain locks", certain, clock.part(allowance))) is None:
                    break
                self.yes[left[found.point]] = found
                self.played.walk(found)
            left = {key: question for key, question in left.items() if question not in self.yes}
        else:
            return
        for key, question in left.items():
            with self._attempt([question], clock):
                if possible.sets[key] != certain.sets.get(key) and self.ask(
                    question, self.locks.goal([key], certain=False), clock.part(allowance)
                ):
                    raise Unbounded(self.model.gate_mask())
                self.never.add(question)

    def _note_played_locks(self, certain: Goal) -> None:
        for key, states in certain.sets.items():
            inside = [
                step for step in self.played.at.get(key, ()) if self.search.space.contains(states, step.state)
            ]
            if inside:
                self.yes[Question("soft_lock", key)] = inside[0]

    def _find_locks_by_play(self, clock: Clock, is_done: Callable[[], bool]) -> None:
        """A walk with no ending often ran into a lock, with so little left that all can be tried."""
        for _ in range(2000):
            clock.tick()
            if is_done():
                return
            if not self.played.stranded:
                self.played.walk(self.model.start)
            step = self.played.stranded.pop() if self.played.stranded else None
            while step and self.locks.can_end(step) is False:
                clock.tick()
                if self.model.points[step.point].is_choice:
                    self.yes.setdefault(Question("soft_lock", step.point), step)
                step = step.parent
