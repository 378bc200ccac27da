"""All that a player sees of a game. Each function gives words, and none gives a hidden value."""

from collections.abc import Iterator
from typing import NamedTuple

from storyproof.kinds.simulation.actions import ADD, ANSWER, CLEAR, END_WEEK, REMOVE, REPEAT, Move
from storyproof.kinds.simulation.events import answer_refusal
from storyproof.kinds.simulation.plan import BANK_VERBS, VERB_TABLES, Planner, planner_for
from storyproof.kinds.simulation.reports import ReportWriter, WordedLine
from storyproof.kinds.simulation.rulebook import Rulebook, condition_of
from storyproof.kinds.simulation.schema import SIDES
from storyproof.kinds.simulation.state import LedgerEntry, SimulationState
from storyproof.kinds.simulation.vocabulary import ACCOUNTS
from storyproof.runtime.view import Award, Ending, Offer, Paragraph, Scene, Stat, View

# What is refused for one of these is not shown at all.
_UNSHOWN = ("not_possible", "no_vacancy", "no_job")


class Option(NamedTuple):
    """Something that could be added to the plan, with what it would add to the plan's costs."""

    entry: LedgerEntry
    title: str
    description: str
    hours: int
    price: int
    # Why it cannot be added now.
    reason: str | None


class GoalStanding(NamedTuple):
    id: str
    name: str
    description: str
    is_met: bool


class Viewer:
    def __init__(self, book: Rulebook, teller: ReportWriter, state: SimulationState) -> None:
        self._book, self._teller, self._state, self._values = book, teller, state, state.values
        self._say, self._money = teller.say, teller.currency.spell
        self._planner = planner_for(book, state)
        self.preview = self._planner.preview()

    def report(self) -> list[WordedLine]:
        values = {**self._values, "week": self._state.reported_week}
        return [self._teller.told(line, values) for line in self._state.report]

    def goals(self) -> list[GoalStanding]:
        return [
            GoalStanding(key, *self._described("goals", key), goal.test(self._values))
            for key, goal in self._book.goals.items()
        ]

    def _described(self, table: str, key: str) -> tuple[str, str]:
        description = self._book.content.tables[table][key].description_key
        return self._teller.name(table, key), self._teller.prose(description, self._values)

    def title(self, entry: LedgerEntry) -> str:
        if (subject := self._planner.subject(entry.verb, entry.id)) is None:
            return self._say(entry.verb, amount=self._money(entry.count))
        name = self._teller.name(VERB_TABLES[entry.verb] or "jobs", subject.id)
        amount = getattr(subject.record, "wage", 0) or getattr(subject.record, "rent", 0)
        return self._teller.times(self._say(entry.verb, name=name, amount=self._money(amount)), entry.count)

    def options(self) -> list[Option]:
        """Everything once; and also all the shifts that fit, and a few sums at the bank."""
        planner, entries = self._planner, [LedgerEntry("work")]
        counts = range(planner.terms("work", "").most, 1, -1)
        entries += [
            LedgerEntry("work", "", count) for count in counts if not planner.refusal("work", "", count)
        ][:1]
        for verb in ("do", "study", "apply", "buy", "repair", "move"):
            entries += [LedgerEntry(verb, key) for key in getattr(self._book, VERB_TABLES[verb])]
        entries += [LedgerEntry(verb, "", cents) for verb in BANK_VERBS for cents in self._sums(verb)]
        shown = (
            entry for entry in (*entries, LedgerEntry("quit")) if planner.refusal(*entry) not in _UNSHOWN
        )
        return list(map(self.option, shown))

    def _sums(self, verb: str) -> list[int]:
        planner = self._planner
        most = planner.terms(verb, "").most - planner.counts.get((verb, ""), 0)
        if verb in ("save", "repay"):
            most = min(most, planner.money_left, self.preview.outlook)
        return sorted({10 ** (len(str(most)) - 1), most}) if most > 0 else []

    def option(self, entry: LedgerEntry) -> Option:
        planner, subject = self._planner, self._planner.subject(entry.verb, entry.id)
        code, (hours, price) = planner.refusal(*entry), planner.cost(*entry)
        reason = code and self._say(code)
        if subject and code == "requirement_unmet":
            reason = self._teller.lacking(condition_of(subject.record), self._values)
        description = self._teller.prose(subject.record.description_key if subject else None, self._values)
        return Option(entry, self.title(entry), description, hours, price if subject else 0, reason)

    def _with_costs(self, title: str, hours: int, price: int) -> str:
        costs = [self._say("hours", number=hours)] * bool(hours) + [self._money(price)] * bool(price)
        return f"{title} ({', '.join(costs)})" if costs else title

    def answers(self) -> Iterator[Offer]:
        teller, values = self._teller, self._values
        for key, answer in self._book.answers[self._state.events[0]].items() if self._state.events else ():
            code, record = answer_refusal(answer, values), answer.record
            reason = teller.lacking(record.requires, values) if code == "requirement_unmet" else None
            label = self._with_costs(teller.prose(record.label_key, values), 0, record.price or 0)
            yield Offer(Move(ANSWER, LedgerEntry("", key)).id, label, reason or (code and self._say(code)))

    def _moves(self) -> Iterator[Offer]:
        state, say = self._state, self._say
        yield Offer(END_WEEK, say("end_week"))
        if not state.plan and repeated_plan(self._book, state):
            yield Offer(REPEAT, say("plan_repeat"))
        for option in self.options():
            yield Offer(
                Move(ADD, option.entry).id,
                self._with_costs(option.title, option.hours, option.price),
                option.reason,
            )
        for entry in state.plan:
            code = Planner(self._book, state).add_all(
                ledger_entry for ledger_entry in state.plan if ledger_entry != entry
            )
            label = say("plan_remove", name=self.title(entry))
            yield Offer(Move(REMOVE, entry._replace(count=0)).id, label, code and say(code))
        if state.plan:
            yield Offer(CLEAR, say("plan_clear"))

    def outlook(self) -> Iterator[str]:
        """The preview, in sentences."""
        preview, say, money = self.preview, self._say, self._money
        yield say("plan_cost", number=preview.hours, total=preview.free_hours, amount=money(preview.cost))
        sums = {"wages": preview.wages, "rent": preview.rent, "amount": abs(preview.outlook)}
        code = "plan_short" if preview.outlook < 0 else "plan_outlook"
        yield say(code, **{name: money(cents) for name, cents in sums.items()})
        if preview.shifts_short:
            yield say("plan_slack", number=self._book.jobs[self._state.job].record.min_shifts)

    def stats(self) -> Iterator[Stat]:
        book, teller, values, state = self._book, self._teller, self._values, self._state

        def stat(field: str) -> Stat:
            name = field.removeprefix("var.")
            return Stat(name, teller.label(field), values[field], teller.figure(field, values[field]))

        yield from (stat(field) for field in ("week", *ACCOUNTS) if values[field] or field == "money")
        yield Stat("job", self._say("job"), state.job, teller.name("jobs", state.job) or self._say("none"))
        yield Stat("home", self._say("home"), state.home, teller.name("homes", state.home))
        always = [f"var.{key}" for key in (*book.needs, *book.attributes)]
        always += [f"{side}.{key}" for key in book.people for side in SIDES]
        if_any = [f"var.{key}" for key in book.flags] + [f"item.{key}" for key in book.items]
        if_any += [f"{'course' if values[f'course.{key}'] else 'lessons'}.{key}" for key in book.courses]
        fields = (*always, *(field for field in if_any if values[field]))
        yield from (stat(field) for field in fields if not book.fields[field].is_hidden)

    def _paragraphs(self, told: WordedLine) -> Iterator[Paragraph]:
        changes = ", ".join(told.changes)
        if told.reason == "remarked":
            yield Paragraph(told.prose, told.title)
            return
        yield Paragraph(self._say("report_line", name=told.title, changes=changes) if changes else told.title)
        yield from [Paragraph(told.prose)] if told.prose else ()

    def _goal_lines(self) -> str:
        return "\n".join(
            self._say("goal_met" if goal.is_met else "goal_open", name=goal.name)
            + (goal.description and f" — {goal.description}")
            for goal in self.goals()
        )

    def _texts(self) -> list[str]:
        """Gives the scene's texts for when no event is waiting."""
        state, settings, say = self._state, self._book.settings, self._say
        if not state.outcome:
            title = say("plan_title", number=state.week, total=settings.weeks)
            plan = "\n".join(map(self.title, state.plan)) or say("plan_empty")
            return [title, self._goal_lines(), plan, " ".join(self.outlook())]
        if state.outcome.failure:
            return list(self._described("failures", state.outcome.failure))
        key = settings.won_key if state.outcome.is_won else settings.out_of_time_key
        return [say(state.outcome.id), self._teller.prose(key, self._values), self._goal_lines()]

    def view(self) -> View:
        state, teller, outcome = self._state, self._teller, self._state.outcome
        news = self.report()[state.told :] if state.told < len(state.report) else []
        if state.events:
            # The event that waits is the last line, and is the scene.
            scene = tuple(self._paragraphs(teller.told(state.report[-1], self._values)))
            news, choices = news[:-1], tuple(self.answers())
        else:
            scene = tuple(map(Paragraph, filter(None, self._texts())))
            choices = () if outcome else tuple(self._moves())
        passed = [paragraph for told in news for paragraph in self._paragraphs(told)]
        if passed and not state.told:
            passed.insert(0, Paragraph(self._say("report_title", number=state.reported_week)))
        if state.week == 1 and not (state.plan or state.report or outcome):
            passed = [
                Paragraph(text)
                for text in [teller.prose(self._book.settings.opening_key, self._values)]
                if text
            ]
        return View(
            passed=(Scene(tuple(passed)),) if passed else (),
            scene=Scene(scene),
            choices=choices,
            stats=tuple(self.stats()),
            achievements=tuple(
                Award(key, *self._described("achievements", key)) for key in state.achievements
            ),
            ending=outcome and Ending(outcome.id, "win" if outcome.is_won else "loss"),
        )


def repeated_plan(book: Rulebook, state: SimulationState) -> tuple[LedgerEntry, ...]:
    """As much of last week's shifts, lessons and activities as can be done again."""
    planner = Planner(book, state)
    for verb, key, count in state.last_plan:
        for _ in range(count if verb in ("work", "study", "do") else 0):
            planner.add(verb, key)
    return planner.plan
