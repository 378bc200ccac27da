"""Talking: greetings, and topics with their replies."""

from collections.abc import Iterator
from typing import ClassVar

from storyproof.kinds.world.adventure.schema import TOPICS
from storyproof.kinds.world.kernel.access import Draft, Now
from storyproof.kinds.world.kernel.acts import Act
from storyproof.kinds.world.kernel.module import zeros
from storyproof.kinds.world.kernel.params import Params, Refused
from storyproof.kinds.world.kernel.plan import Plan, Reading
from storyproof.kinds.world.kernel.state import Event
from storyproof.kinds.world.modules.adventure.deeds import (
    NONE,
    AdventureModule,
    Deed,
    Move,
    Rank,
    Reason,
    effect_acts,
)

_SAID, _GREETED = "talk:said", "talk:greeted"


class Talk(AdventureModule):
    name = "talk"
    readings: ClassVar = {
        "said": Reading("How often the player has raised a topic", "topics"),
        "met": Reading("Whether the player has talked to them", "blueprints", is_flag=True, having="actor"),
    }
    shorthands: ClassVar = {"talk": ("thing", "topic")}

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._topics = plan.records(TOPICS)
        self.state = {_SAID: zeros(len(self._topics)), _GREETED: zeros(len(plan.blueprints))}
        self.verbs = {"talk": self._talk}
        self.listeners = {"talked": self._on_event}
        self.formulas = {"hindrance": self._hindrance, "moves": self._moves}
        self.commands = {"talk": self._command}

    def read(self, now: Now, field: str, key: str) -> int | bool:
        if field == "met":
            return bool(now[_GREETED][self.plan.numbers["blueprints"][key]])
        return int(now[_SAID][self.plan.numbers["topics"][key]])

    def _open_topics(self, now: Now, slot: int) -> list[int]:
        """An actor who has a greeting offers no topics until the player has heard it."""
        key, actor = self.id_of(now, slot), self.blueprint(now, slot).actor
        if actor and actor.greeting_key and not self.read(now, "met", key):
            return []
        return [
            number
            for number, topic in enumerate(self._topics)
            if topic.speaker == key and not (topic.once and now[_SAID][number]) and now.holds(topic.when)
        ]

    def _command(self, now: Now, params: Params) -> Act:
        people, topic = self.named(now, params, self.in_view(now)), NONE
        if params.has("topic"):
            topic = self.plan.numbers["topics"].get(params.word("topic"), NONE)
            if topic not in self._open_topics(now, people[0]):
                raise Refused("not_known")
        return self.intend(now, *(Deed("talk", person, topic) for person in people))

    def _hindrance(self, now: Now, why: Reason | None, who: int, deed: Deed) -> Reason | None:
        if why or deed.verb != "talk":
            return why
        if who != self.player or not self.blueprint(now, deed.target).actor:
            return Reason("not_allowed")
        if self.is_foe(now, deed.target, who):
            return Reason("will_not_talk")
        return None if deed.number in (NONE, *self._open_topics(now, deed.target)) else Reason("not_now")

    def _moves(self, now: Now, moves: list[Move]) -> list[Move]:
        moves = list(moves)
        for slot in self.in_view(now):
            if (actor := self.blueprint(now, slot).actor) and not self.is_foe(now, slot, self.player):
                key, about = self.id_of(now, slot), self.detail(now, slot)
                topics = [self.plan.ids["topics"][number] for number in self._open_topics(now, slot)]
                moves += [
                    Move(Rank.TALK, f"talk:{key}:{topic}", "say", (about, ("topic", "topics", topic)))
                    for topic in topics
                ]
                if actor.greeting_key and not topics:
                    moves.append(
                        Move(
                            Rank.LOOK if self.read(now, "met", key) else Rank.TALK,
                            f"talk:{key}",
                            "talk",
                            (about,),
                        )
                    )
        return moves

    def _talk(self, draft: Draft, request: Act) -> Iterator[Event]:
        deed = request.args["deed"]
        draft.write(_GREETED)[draft["blueprint"][deed.target]] = 1
        if deed.number != NONE:
            draft.write(_SAID)[deed.number] += 1
        yield request.event("talked")

    def _on_event(self, now: Now, event: Event) -> Iterator[Act]:
        number = event.args["deed"].number
        return effect_acts(None if number == NONE else self._topics[number].effects, self.player)
