"""All that the player of an adventure may know: what happened, what is here, and what can be done."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from storyproof.kinds.world.adventure.narration import SPEECH, TEXT, listed, sentence, spoken
from storyproof.kinds.world.adventure.schema import FACTIONS, QUESTS
from storyproof.kinds.world.kernel.access import Now
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import POINT, Notice, WorldState
from storyproof.kinds.world.kernel.tick import refusals
from storyproof.kinds.world.modules.adventure.deeds import OPEN, WORN, AdventureModule, Detail, Move
from storyproof.kinds.world.modules.adventure.narrator import SINCE
from storyproof.kinds.world.modules.adventure.quests import FAILED, STAGE, STANDING
from storyproof.kinds.world.notices import notice_text, refusal_text, time_text
from storyproof.kinds.world.places import name_of
from storyproof.model.content import STRINGS, Content
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Offer, Paragraph, Scene, Stat, View

_SUMS = ("told.gained", "told.spent")


def _summed(notices: Iterable[Notice]) -> list[Notice]:
    """Adds up repeated gains or losses, such as a poison's −1 at each step of a walk."""
    found: list[Notice] = []
    for notice in notices:
        if (
            notice.code in _SUMS
            and found
            and (found[-1].code, found[-1].details[:1]) == (notice.code, notice.details[:1])
        ):
            total = int(found.pop().details[1][2]) + int(notice.details[1][2])
            found.append(notice._replace(details=(notice.details[0], ("amount", "", str(total)))))
        else:
            found.append(notice)
    return found


def paragraphs(content: Content, notices: Iterable[Notice]) -> tuple[Paragraph, ...]:
    """Joins the narrator's short lines into one paragraph. A writer's text gets a paragraph of its own."""
    found: list[Paragraph] = []
    runs_on = False
    for notice in _summed(notices):
        if not (text := notice_text(content, notice)):
            continue
        is_short = notice.code not in (TEXT, SPEECH)
        if is_short and runs_on:
            text = f"{found.pop().text} {text}"
        speaker = name_of(content, *notice.details[-1][1:]) if notice.code == SPEECH else None
        found.append(Paragraph(text, speaker))
        runs_on = is_short
    return tuple(found)


def here_text(content: Content, details: tuple[Detail, ...]) -> str:
    names = {name for name, _, _ in details}
    codes = ["told.here" if "zone" in names else "told.outside", *["told.see"] * ("things" in names)]
    return " ".join(sentence(content, code, details) for code in codes)


def offer_of(content: Content, move: Move, why: Refused | None) -> Offer:
    label = sentence(content, f"offered.{move.code}", move.details)
    return Offer(move.id, label, refusal_text(content, why) if why else None)


class AdventureView(AdventureModule):
    name = "view"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.formulas = {"view": self._view}

    def _view(self, now: Now, view: View, state: WorldState) -> View:
        told = Scene(
            paragraphs(self.plan.content, (notice for notice in state.log if notice.tick >= now[SINCE][0]))
        )
        view = replace(view, stats=(*self._stats(now), *view.stats))
        if state.outcome:
            return replace(view, scene=told)
        content = self.plan.content
        return replace(
            view,
            passed=(told,) * bool(told.paragraphs),
            scene=Scene((Paragraph(here_text(content, self.here(now))),)),
            choices=tuple(offer_of(content, *move) for move in self.moves(now, state)),
        )

    def here(self, now: Now) -> tuple[Detail, ...]:
        """Returns the player's zone, if any, and the things in view."""
        zone = int(self.plan.zone_at[now["cell"][self.player]])
        things = (self.detail(now, thing, "things") for thing in self.in_view(now) if not now[OPEN][thing])
        return (*[("zone", "zones", self.plan.ids["zones"][zone])] * bool(zone), *things)

    def moves(self, now: Now, state: WorldState) -> Iterator[tuple[Move, Refused | None]]:
        """Each move is tried as a command, so that the moves offered and accepted cannot differ."""
        moves: dict[str, Move] = {}
        for move in sorted(now.formula("moves", []), key=lambda move: move.rank):
            moves.setdefault(move.id, move)
        return zip(moves.values(), refusals(self.plan, state, map(Action, moves)), strict=True)

    def _stats(self, now: Now) -> Iterator[Stat]:
        plan, content, who = self.plan, self.plan.content, self.player
        if "day" in plan.modules:
            yield Stat("time", spoken(content, "shown.time"), now.tick, time_text(content, now.tick))
        for key in self.rules.shown or ():
            value, most = self.stat(now, who, key), self.ceiling(now, who, key) // POINT
            numbers = [("amount", "", str(value)), ("most", "", str(most))]
            text = spoken(content, "shown.out_of", numbers) if self.is_health(key) else str(value)
            table = "stats" if key in plan.numbers["stats"] else "needs"
            yield Stat(f"stat.{key}", name_of(content, table, key), value, text)
        for key in plan.ids["resources"]:
            value = int(now[f"resource.{key}"][who])
            yield Stat(f"purse.{key}", name_of(content, "resources", key), value, str(value))
        statuses = [
            name_of(content, "statuses", key) for key in plan.ids["statuses"] if now[f"status.{key}"][who]
        ]
        for name, words in (("statuses", statuses), ("carrying", list(self._carried(now)))):
            if words:
                yield Stat(name, spoken(content, f"shown.{name}"), len(words), listed(content, words))
        for key, stage, has_failed in zip(
            plan.ids["quests"], now.arrays.get(STAGE, ()), now.arrays.get(FAILED, ()), strict=False
        ):
            if stage:
                text = self._task(key, stage, has_failed)
                yield Stat(f"stage.{key}", name_of(content, "quests", key), int(stage), text)
        for key, value in zip(plan.ids["factions"], now.arrays.get(STANDING, ()), strict=False):
            if not content[FACTIONS][key].hidden:
                yield Stat(f"standing.{key}", name_of(content, "factions", key), int(value), str(value))

    def _task(self, key: str, stage: int, has_failed: bool) -> str:
        content = self.plan.content
        stages = content[QUESTS][key].stages or ()
        if has_failed or stage > len(stages):
            return spoken(content, "shown.failed" if has_failed else "shown.done")
        return content[STRINGS].get(stages[stage - 1].task_key or "", "")

    def _carried(self, now: Now) -> Iterator[str]:
        content, held = self.plan.content, self.held(now, self.player)
        worn = {self.id_of(now, thing) for thing in held if now[WORN][thing]}
        for key, count in Counter(self.id_of(now, thing) for thing in held).items():
            name = name_of(content, "blueprints", key)
            if count > 1:
                name = spoken(content, "shown.several", [("amount", "", str(count))], thing=name)
            yield spoken(content, "shown.equipped", thing=name) if key in worn else name
