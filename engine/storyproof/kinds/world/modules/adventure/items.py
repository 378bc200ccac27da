"""Items: carrying, equipping and using them, and using what stands on the map."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from storyproof.kinds.world.adventure.schema import MOST_THINGS
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act, act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.params import Params
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.adventure.deeds import (
    HOLDER,
    WORN,
    AdventureModule,
    Deed,
    Move,
    Rank,
    Reason,
    effect_acts,
    one,
)

_TAKEN, _SPENT, _USES = "items.taken", "items.spent", "items:uses"
_HELD_ITEM_VERBS = ("drop", "equip", "unequip")


class Items(AdventureModule):
    name = "items"
    readings: ClassVar = {
        "has": Reading("How many the player carries", "blueprints", having="item"),
        "wears": Reading("Whether the player has it equipped", "blueprints", is_flag=True, having="item"),
        "used": Reading("How often it has been used", "blueprints", having="use"),
    }
    shorthands: ClassVar = dict.fromkeys(("take", "use", *_HELD_ITEM_VERBS), ("thing",))

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self.columns = {HOLDER: np.int32, **dict.fromkeys((WORN, _TAKEN, _SPENT), np.int8)}
        self.state = {_USES: zeros(len(plan.blueprints))}
        self.verbs = {
            "take": self._take,
            "drop": self._drop,
            "equip": self._equip,
            "unequip": self._unequip,
            "use": self._use,
            "give": self._give,
            "take_away": self._take_away,
            "spill": self._spill,
        }
        self.listeners = {
            "spawned": self._on_spawned,
            "removed": self._on_removed,
            "took": self._on_took,
            "used": self._on_used,
        }
        self.formulas = {
            "hindrance": self._hindrance,
            "reach": lambda now, reach, deed: 0 if deed.verb == "take" else reach,
            "modifier": self._modifier,
            "moves": self._moves,
        }
        self.commands = {verb: partial(self._command, verb) for verb in ("take", "use", *_HELD_ITEM_VERBS)}

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "used":
            return int(now[_USES][self.plan.numbers["blueprints"][key]])
        held = self.held(now, self.player, key)
        return len(held) if field == "has" else bool(now[WORN][held].any())

    def _command(self, verb: str, now: Now, params: Params) -> Act:
        # A spare copy is dropped before the equipped one.
        held = sorted(self.held(now, self.player), key=lambda thing: int(now[WORN][thing]))
        if verb in _HELD_ITEM_VERBS:
            things = sorted(self.named(now, params, held, "not_carried"), key=held.index)
        else:
            things = self.named(now, params, held * (verb == "use") + self.in_view(now))
        return self.intend(now, *(Deed(verb, thing) for thing in things))

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        if why or deed.verb not in self.commands:
            return why
        blueprint, holder = self.blueprint(now, deed.target), now[HOLDER][deed.target]
        item, use = blueprint.item, blueprint.use
        if deed.verb == "take":
            if not item or holder:
                return Reason("not_allowed")
            return Reason("hands_full") if len(self.held(now, who)) >= self.rules.most_carried else None
        if item and holder != who + 1:
            return Reason("not_carried")
        if deed.verb == "use":
            if not use or now[_SPENT][deed.target]:
                return Reason("not_allowed")
            return None if now.holds(use.when) else Reason("not_now", use.refusal_key)
        is_worn = bool(now[WORN][deed.target])
        may = item and {"drop": True, "equip": item.slot and not is_worn, "unequip": is_worn}[deed.verb]
        return None if may else Reason("not_allowed")

    def _modifier(self, now: Now, total: int, who: int, stat: str) -> int:
        items = (self.blueprint(now, source).item for source in self.in_effect(now, who))
        return total + sum((item.modifiers or {}).get(stat, 0) for item in items if item)

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        moves, held = list(moves), self.held(now, self.player)
        for slot in (*held, *self.in_view(now)):
            blueprint, key, about = (
                self.blueprint(now, slot),
                self.id_of(now, slot),
                (self.detail(now, slot),),
            )
            if blueprint.item and slot not in held:
                moves.append(Move(Rank.TAKE, f"take:{key}", "take", about))
                continue
            if (use := blueprint.use) and not now[_SPENT][slot]:
                own = (("text", "strings", use.label_key),) if use.label_key else ()
                moves.append(Move(Rank.USE, f"use:{key}", "use", own + about))
            if blueprint.item and blueprint.item.slot:
                is_worn = now[WORN][self.held(now, self.player, key)].any()
                verb = "unequip" if is_worn else "equip"
                moves.append(Move(Rank.BELONGINGS if is_worn else Rank.USE, f"{verb}:{key}", verb, about))
            if blueprint.item:
                moves.append(Move(Rank.BELONGINGS, f"drop:{key}", "drop", about))
        return moves

    def _take(self, draft: Draft, request: Act) -> Iterator[Event]:
        item, who = request.args["deed"].target, int(request.who[0])
        is_first = who == self.player and not draft[_TAKEN][item]
        draft.write(HOLDER)[item], draft.write("cell")[item] = who + 1, 0
        draft.write(_TAKEN)[item] |= is_first
        yield Event("took", request.who, {**request.args, "is_first": is_first})

    def _drop(self, draft: Draft, request: Act) -> Iterator[Event]:
        item = request.args["deed"].target
        draft.write(HOLDER)[item] = draft.write(WORN)[item] = 0
        draft.write("cell")[item] = draft["cell"][request.who[0]]
        yield request.event("dropped")

    def _spill(self, draft: Draft, request: Act) -> Iterator[Event]:
        for item in self.held(draft, int(request.who[0])):
            yield from self._drop(draft, act("drop", request.who, deed=Deed("drop", item)))

    def _in_slot(self, now: Now, who: int, item: int) -> list[int]:
        """Returns the equipped items that occupy this item's equipment slot."""
        slots = {thing: self.blueprint(now, thing).item for thing in self.held(now, who)}
        names = {thing: part and part.slot for thing, part in slots.items()}
        return [slot for slot in slots if now[WORN][slot] and names[slot] == names[item]]

    def _equip(self, draft: Draft, request: Act) -> Iterator[Event]:
        item = request.args["deed"].target
        for other in self._in_slot(draft, int(request.who[0]), item):
            yield from self._unequip(draft, act("unequip", request.who, deed=Deed("unequip", other)))
        draft.write(WORN)[item] = 1
        yield request.event("equipped")

    def _unequip(self, draft: Draft, request: Act) -> Iterator[Event]:
        draft.write(WORN)[request.args["deed"].target] = 0
        yield request.event("unequipped")

    def _use(self, draft: Draft, request: Act) -> Iterator[Event]:
        thing = request.args["deed"].target
        use = self.blueprint(draft, thing).use
        draft.write(_USES)[draft["blueprint"][thing]] += 1
        draft.write(_SPENT)[thing] = bool(use and use.once)
        yield request.event("used")

    def _give(self, draft: Draft, request: Act) -> Iterator[Event]:
        who, key = int(request.who[0]), request.args["item"]
        count = min(request.args["count"], MOST_THINGS - int(np.count_nonzero(draft["life"])))
        if count <= 0:
            return
        number = self.plan.numbers["blueprints"][key]
        items = draft.spawn(np.full(count, number), np.zeros(count, np.intp))
        draft.write(HOLDER)[items], draft.write(_TAKEN)[items] = who + 1, who == self.player
        yield Event("spawned", items, {})
        if not request.args.get("is_kit"):
            yield request.event("got")
        elif (item := self.plan.blueprints[number].item) and item.slot:
            draft.write(WORN)[items[0]] = not self._in_slot(draft, who, int(items[0]))

    def _take_away(self, draft: Draft, request: Act) -> Iterator[Event]:
        held = self.held(draft, int(request.who[0]), request.args["item"])
        if items := sorted(held, key=lambda thing: int(draft[WORN][thing]))[: request.args["count"]]:
            yield from self.plan.verbs["remove"](draft, act("remove", np.array(items)))
            yield Event("gave", request.who, {**request.args, "count": len(items)})

    def _on_spawned(self, now: Now, event: Event) -> Iterator[Act]:
        for who in event.who[self.is_actor[now["blueprint"][event.who]]].tolist():
            actor = self.blueprint(now, who).actor
            for key, count in sorted(((actor and actor.carries) or {}).items()):
                yield act("give", one(who), item=key, count=count, is_kit=True)

    def _on_removed(self, now: Now, event: Event) -> Iterator[Act]:
        actors = event.who[self.is_actor[now["blueprint"][event.who]]].tolist()
        return (act("spill", one(who)) for who in actors)

    def _on_took(self, now: Now, event: Event) -> Iterator[Act]:
        item = self.blueprint(now, event.args["deed"].target).item
        return effect_acts(item.on_take if item and event.args["is_first"] else None, self.player)

    def _on_used(self, now: Now, event: Event) -> Iterator[Act]:
        thing, who = event.args["deed"].target, int(event.who[0])
        blueprint = self.blueprint(now, thing)
        if blueprint.item and now[_SPENT][thing]:
            yield act("remove", one(thing))
        yield from effect_acts(blueprint.use.effects if blueprint.use else None, who, who)
