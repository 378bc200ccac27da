"""Turns the events that the player can see into notices."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from storyproof.kinds.world.adventure.narration import SPEECH, TEXT
from storyproof.kinds.world.adventure.schema import FACTIONS, QUESTS, TOPICS
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.plan import Plan
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.adventure.deeds import IN_VIEW, NONE, SEEN_AT, AdventureModule, Detail
from storyproof.kinds.world.modules.adventure.sight import Sight
from storyproof.kinds.world.schema import ZONES

# The tick of the player's last move.
SINCE = "narrator:since"
Narration = Iterator[Act]


def _line(code: str, *details: Detail) -> Narration:
    yield act("narrate", code=f"told.{code}", details=details)


def _text(key: str | None, *speaker: Detail) -> Narration:
    if key:
        yield act("narrate", code=SPEECH if speaker else TEXT, details=(("text", "strings", key), *speaker))


def _number(amount: int) -> Detail:
    return "amount", "", str(abs(amount))


class Narrator(AdventureModule):
    name = "narrator"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.state = {SINCE: zeros()}
        self.verbs = {"narrate": self._narrate, "turn_page": self._start_turn}
        of_anyone: dict[str, Callable[[Now, Event, int], Iterable[Act]]] = {
            **{
                kind: partial(self._item_handled, kind)
                for kind in ("took", "dropped", "equipped", "unequipped")
            },
            **dict.fromkeys(("noticed", "forgot", "fled", "swung_open"), self._reaction),
            **dict.fromkeys(("afflicted", "relieved"), self._status),
            "attacked": self._attack,
            "wounded": self._wound,
            "fell": lambda now, _, who: self._line_about("fell", now, who),
            "cast": lambda now, event, who: self._line_about("cast", now, who, _ability(event)),
        }
        of_player: dict[str, Callable[[Now, Event], Iterable[Act]]] = {
            "intended": lambda now, _: [act("turn_page")],
            "waited": lambda now, _: _line("waited"),
            "errand_ended": lambda now, event: _line("halted") if event.args["is_halted"] else (),
            "learnt": lambda now, event: _line("learnt", _ability(event)),
            **dict.fromkeys(("got", "gave"), self._handover),
            **dict.fromkeys(("changed", "purse_changed"), self._change),
            "looked": self._look,
            "used": self._use,
            "door_opened": self._door,
            "talked": self._talk,
        }
        self.listeners = {
            **{kind: partial(self._of_anyone, tell) for kind, tell in of_anyone.items()},
            **{kind: partial(self._of_player, tell) for kind, tell in of_player.items()},
            "began": lambda now, _: _text(self.rules.opening_key),
            "entered_zone": self._entry,
            "sighted": self._sighting,
            "found": lambda now, event: _line(
                "found", *(self.detail(now, handle, "things") for handle in event.who)
            ),
            "affected": self._effects,
            "swayed": self._standing,
            **dict.fromkeys(("quest_moved", "quest_failed"), self._quest),
        }

    def _narrate(self, draft: Draft, request: Act) -> Iterable[Event]:
        draft.notify(request.args["code"], details=request.args["details"])
        return ()

    def _start_turn(self, draft: Draft, request: Act) -> Iterable[Event]:
        draft.write(SINCE)[0] = draft.tick
        return ()

    def _is_seen(self, now: Now, who: int) -> bool:
        return who == self.player or bool(now[IN_VIEW][who])

    def _of_anyone(
        self, tell: Callable[[Now, Event, int], Iterable[Act]], now: Now, event: Event
    ) -> Narration:
        for who in event.who.tolist():
            if self._is_seen(now, who) or event.args.get("target") == self.player:
                yield from tell(now, event, who)

    def _of_player(
        self, tell: Callable[[Now, Event], Iterable[Act]], now: Now, event: Event
    ) -> Iterable[Act]:
        return tell(now, event) if event.who[0] == self.player else ()

    def _line_about(self, code: str, now: Now, who: int, *details: Detail) -> Narration:
        if who == self.player:
            return _line(code, *details)
        return _line(f"other_{code}", self.detail(now, who, "actor"), *details)

    def _item_handled(self, code: str, now: Now, event: Event, who: int) -> Iterable[Act]:
        is_told = who == self.player or code in ("took", "dropped")
        return (
            self._line_about(code, now, who, self.detail(now, event.args["deed"].target)) if is_told else ()
        )

    def _reaction(self, now: Now, event: Event, who: int) -> Iterable[Act]:
        if event.kind in ("noticed", "forgot"):
            is_of_player = event.args["other"] == self.player and not event.args.get("is_startled")
            if not (is_of_player and self.is_foe(now, who, self.player)):
                return ()
        return _line(event.kind, self.detail(now, who, "thing" if event.kind == "swung_open" else "actor"))

    def _status(self, now: Now, event: Event, who: int) -> Iterable[Act]:
        is_told = who == self.player or event.kind == "afflicted"
        return (
            self._line_about(event.kind, now, who, ("status", "statuses", event.args["status"]))
            if is_told
            else ()
        )

    def _attack(self, now: Now, event: Event, who: int) -> Iterable[Act]:
        target, amount = event.args["target"], event.args["amount"]
        word = "missed" if amount is None else "hit"
        code = word if who == self.player else f"{word}_you" if target == self.player else f"other_{word}"
        details = self.detail(now, who, "actor"), self.detail(now, target, "target"), _number(amount or 0)
        return _line(code, *details) if self._is_seen(now, target) else ()

    def _wound(self, now: Now, event: Event, who: int) -> Narration:
        return self._line_about(
            "hurt", now, who, self.detail(now, who, "target"), _number(event.args["amount"])
        )

    def _handover(self, now: Now, event: Event) -> Narration:
        return _line(event.kind, ("thing", "blueprints", event.args["item"]), _number(event.args["count"]))

    def _change(self, now: Now, event: Event) -> Narration:
        amount, stat = event.args["amount"], event.args.get("stat")
        if amount and not event.args.get("is_told") and (not stat or stat in (self.rules.shown or ())):
            table = "resources" if not stat else "stats" if stat in self.plan.numbers["stats"] else "needs"
            yield from _line(
                "gained" if amount > 0 else "spent",
                ("name", table, stat or event.args["name"]),
                _number(amount),
            )

    def _look(self, now: Now, event: Event) -> Narration:
        if (target := event.args["deed"].target) != NONE:
            key = self.blueprint(now, target).description_key
            yield from _text(key) if key else _line("plain", self.detail(now, target))
        elif zone := int(self.plan.zone_at[now["cell"][self.player]]):
            yield from _text(self.plan.content[ZONES][self.plan.ids["zones"][zone]].description_key)

    def _use(self, now: Now, event: Event) -> Iterable[Act]:
        use = self.blueprint(now, thing := event.args["deed"].target).use
        return () if use and use.effects and use.effects.text_key else _line("used", self.detail(now, thing))

    def _door(self, now: Now, event: Event) -> Narration:
        door = self.blueprint(now, slot := event.args["deed"].target).door
        if door and door.key:
            return _line("unlocked", self.detail(now, slot), ("key", "blueprints", door.key))
        return _line("opened", self.detail(now, slot))

    def _talk(self, now: Now, event: Event) -> Narration:
        deed = event.args["deed"]
        actor, speaker = self.blueprint(now, deed.target).actor, self.detail(now, deed.target, "actor")
        key = actor.greeting_key if actor else None
        if deed.number != NONE:
            topic = self.plan.content[TOPICS][self.plan.ids["topics"][deed.number]]
            yield from _text(topic.name_key, self.detail(now, self.player, "actor"))
            key = topic.reply_key
        yield from _text(key, speaker) if key or deed.number != NONE else _line("silent", speaker)

    def _entry(self, now: Now, event: Event) -> Narration:
        key = self.plan.ids["zones"][event.args["zone"]]
        yield from _line("entered", ("zone", "zones", key)) if now.tick else ()
        yield from _text(self.plan.content[ZONES][key].description_key if event.args["is_first"] else None)

    def _sighting(self, now: Now, event: Event) -> Narration:
        """Only newly seen foes are announced, because the view lists everything else."""
        foes = [
            handle
            for handle in event.args["new"]
            if now[SEEN_AT][handle] and self.is_foe(now, handle, self.player)
        ]
        yield from _line("sighted", *(self.detail(now, foe, "things") for foe in foes)) if foes else ()

    def _effects(self, now: Now, event: Event) -> Narration:
        if (key := event.args["effects"].text_key) and Sight.of(self.plan).field(now)[event.args["cell"]]:
            yield from _text(key)

    def _standing(self, now: Now, event: Event) -> Narration:
        if not self.plan.content[FACTIONS][key := event.args["faction"]].hidden:
            yield from _line("pleased" if event.args["by"] > 0 else "angered", ("faction", "factions", key))

    def _quest(self, now: Now, event: Event) -> Narration:
        key = self.plan.ids["quests"][event.args["quest"]]
        quest, about = self.plan.content[QUESTS][key], ("quest", "quests", key)
        if (stage := event.args.get("stage")) == 1:
            yield from _line("quest_began", about)
            yield from _text(quest.description_key)
        if stage is None or stage > len(stages := quest.stages or ()):
            yield from _line("quest_done" if stage else "quest_failed", about)
        elif task := stages[stage - 1].task_key:
            yield from _line("task", ("task", "strings", task))


def _ability(event: Event) -> Detail:
    return "ability", "abilities", event.args["ability"]
