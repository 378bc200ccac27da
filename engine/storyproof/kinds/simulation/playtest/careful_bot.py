"""How a bot that takes care plans its week."""

from typing import Any

from storyproof.kinds.simulation.plan import Planner
from storyproof.kinds.simulation.playtest.bot_goals import BotKnowledge, FieldGoal, weekly_pay
from storyproof.kinds.simulation.rulebook import CompiledEffects, CompiledRecord

# How far above low each style keeps its needs.
_COMFORT = {"greedy": 10, "studious": 25, "goal_seeking": 25}


class CarefulWeek:
    def __init__(self, lore: BotKnowledge, planner: Planner, style: str, wanted: dict[str, int]) -> None:
        self._lore, self._book, self._planner, self._style = lore, lore.book, planner, style
        self._state, self._values, self._wanted = planner.state, planner.state.values, wanted
        self._job, self._home = self._book.jobs.get(self._state.job), self._book.homes[self._state.home]
        self._pay = weekly_pay(self._job.record) if self._job else 0
        # How far above its comfortable level each need should end the week.
        self._slack = {
            f"var.{key}": self._values[f"var.{key}"] + need.record.drift - need.record.low - _COMFORT[style]
            for key, need in self._book.needs.items()
        }
        self._expect(self._home.doing)
        for key, item in self._book.items.items():
            if self._values[f"item.{key}"]:
                self._expect(item.doing)

    def plan(self, steps: list[tuple[str, str]]) -> None:
        job = self._job.record if self._job else None
        self._find_work()
        self._keep_up(-_COMFORT[self._style])
        if job:
            self._repeat("work", "", job.max_shifts if self._style == "greedy" else job.min_shifts)
        self._keep_up()
        self._mind_belongings()
        for verb, key in steps:
            if verb == "move":
                self._consider_moving(key)
            elif verb in ("do", "study", "buy"):
                for _ in range(2):
                    if self._can_spare(verb, key) and self._add(verb, key):
                        self._keep_up()
        while job and min(self._slack.values(), default=0) >= 0 and self._add("work"):
            self._keep_up()
        self._economise()
        self._bank()

    def _expect(self, doing: CompiledEffects) -> None:
        for field, amount in doing.shifts:
            if field in self._slack:
                self._slack[field] += amount

    def _add(self, verb: str, key: str = "") -> bool:
        planner = self._planner
        refusal = planner.add(verb, key)
        if refusal == "cannot_afford":
            short = planner.cost(verb, key)[1] - planner.money_left
            # Only for a way to earn, or to stay on its feet, will it borrow.
            is_vital = verb == "work" or min(self._slack.values(), default=0) < -_COMFORT[self._style]
            if not planner.add("withdraw", "", short) or (is_vital and not planner.add("borrow", "", short)):
                refusal = planner.add(verb, key)
        if not refusal and verb in ("work", "do", "study", "buy") and (ready := planner.subject(verb, key)):
            self._expect(ready.doing)
        return not refusal

    def _repeat(self, verb: str, key: str, times: int) -> None:
        while times and self._add(verb, key):
            times -= 1

    def _keep_up(self, floor: int = 0) -> None:
        """Sees to the lowest need first, by the cheapest means."""
        slack = self._slack
        low = [field for field, spare in slack.items() if spare < floor]
        while low:
            field = min(low, key=slack.__getitem__)
            means = self._lore.means.get((field, 1), ())
            is_helped = any(mean.verb == "do" and self._add("do", mean.ready.id) for mean in means)
            if not is_helped or slack[field] >= floor:
                low.remove(field)

    def _can_spare(self, verb: str, key: str) -> bool:
        planner, shifts = self._planner, self._planner.counts.get(("work", ""), 0)
        savings = self._values["savings"] - planner.counts.get(("withdraw", ""), 0)
        due = self._home.record.rent + self._values["arrears"] - shifts * self._values["wage"]
        cushion = self._home.record.rent // 2
        return planner.cost(verb, key)[1] <= max(planner.money_left + savings - max(due + cushion, 0), 0)

    def _find_work(self) -> None:
        def is_wanted(job: CompiledRecord[Any]) -> bool:
            return self._wanted.get(f"job.{job.id}") == 1

        step = self._job and self._job.record.promotion
        is_on_a_ladder = bool(step and self._wanted.get(f"job.{step.job}") == 1)
        is_goal = (
            FieldGoal(f"job.{self._state.job}", 1, 1) in self._lore.goals and self._style == "goal_seeking"
        )
        for job in () if is_goal else self._lore.jobs:
            is_better = weekly_pay(job.record) > self._pay or not self._job
            is_sought = is_wanted(job) and (is_better or not is_on_a_ladder)
            is_worth_it = is_sought or (is_better and not is_on_a_ladder)
            if is_worth_it and job.test(self._values) and self._add("apply", job.id):
                return

    def _mind_belongings(self) -> None:
        """Buys and mends what helps with needs, if it will pay for itself in the time that is left."""
        weeks_left = self._book.settings.weeks - self._state.week
        for key, item in self._book.items.items() if self._style != "greedy" else ():
            record, left = item.record, self._values[f"item.{key}"]
            verb, price = ("repair", record.repair) if left else ("buy", record.price)
            if price is not None and left <= 2 * record.wear:
                gain = sum(amount for field, amount in item.doing.shifts if field in self._slack)
                worth = gain * min(weeks_left, 100 // max(record.wear, 1)) * self._lore.hourly // 4
                is_goal = any(aim.field == f"item.{key}" and aim.way > 0 for aim in self._lore.goals)
                if (worth > price or (is_goal and left)) and self._can_spare(verb, key):
                    self._add(verb, key)

    def _consider_moving(self, key: str) -> None:
        settings, rent = self._book.settings, self._book.homes[key].record.rent
        is_late = settings.weeks - self._state.week < 4
        is_all_else_met = all(
            aim.is_met(self._values) or aim.field[:5] == "home." for aim in self._lore.goals
        )
        is_time = is_late or 3 * rent <= self._pay or (settings.wins_early and is_all_else_met)
        if is_time and self._can_spare("move", key):
            self._add("move", key)

    def _economise(self) -> None:
        if self._values["arrears"] and not self._values["savings"]:
            cheapest = min(self._book.homes.values(), key=lambda home: home.record.rent)
            if self._home.record.rent > max(self._pay // 2, cheapest.record.rent):
                self._add("move", cheapest.id)

    def _bank(self) -> None:
        planner, values = self._planner, self._values
        outlook, taken = planner.preview().outlook, planner.counts.get(("withdraw", ""), 0)
        if outlook < 0 and values["savings"] > taken:
            planner.add("withdraw", "", min(-outlook, values["savings"] - taken))
        if taken or ("borrow", "") in planner.counts:
            return
        spare = min(planner.money_left, outlook - self._home.record.rent)
        if (repaid := min(spare, values["debt"])) > 0:
            planner.add("repay", "", repaid)
        if spare > repaid and not any(aim.field == "money" and aim.way > 0 for aim in self._lore.goals):
            planner.add("save", "", spare - repaid)
