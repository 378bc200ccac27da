"""Small simulations, written briefly or made at random, and a player for them."""

import json
import random
import tomllib

from storyproof import advance, new_game, player_view
from storyproof.expressions.parsing import parse_condition
from storyproof.kinds.simulation.edits.starter import starter_simulation
from storyproof.kinds.simulation.schema import TABLES
from storyproof.kinds.simulation.vocabulary import DIALECT
from storyproof.model.record_json import write_record
from storyproof.runtime.game import with_value
from storyproof.validation.campaign_json import starter_envelope
from storyproof.validation.catalogue import catalogue
from storyproof.validation.validator import playable_campaign
from tests.support.adventures import OF_ADVENTURES
from tests.support.farms import OF_FARMS
from tests.support.stories import ROOT, content_of, text_of
from tests.support.worlds import OF_WORLDS, merged

SAMPLE = ROOT / "campaigns/rent-is-due"
_CATALOGUE = tomllib.loads(
    (ROOT / "engine/storyproof/kinds/simulation/checks/catalogue.toml").read_text("utf-8")
)
OF_SIMULATIONS = [catalogue()[code] for code in _CATALOGUE]
OF_OTHER_KINDS = OF_WORLDS + OF_ADVENTURES + OF_FARMS + OF_SIMULATIONS


def when(text):
    return write_record(parse_condition(text, DIALECT)[0])


def starter(patch):
    raw = json.loads(text_of(starter_simulation("A life")))
    return content_of(merged(raw, {"campaign": {"content": patch}}))


def life(strings=None, **content):
    """A whole file, in which each record is named after its id. It has a free home and no chance."""
    base = {"home": "room", "homes": {"room": {"rent": 0}}, "money": 1000, "eventChance": 100, "weeks": 20}
    rates = {"savingsRate": 0, "debtRate": 0, "arrearsRate": 0}
    content, texts = merged(base | rates, content), {}

    def keyed(record, stem, *roles):
        texts.update(
            {f"{stem}.{role}": f"{stem.rpartition('.')[2]} {role}".removesuffix(" name") for role in roles}
        )
        return {f"{role}Key": f"{stem}.{role}" for role in roles} | record

    for table in content.keys() & TABLES.keys():
        roles = {"events": ("name", "text"), "remarks": ("text",)}.get(table, ("name",))
        content[table] = {key: keyed(each, f"{table}.{key}", *roles) for key, each in content[table].items()}
    for key, event in content.get("events", {}).items():
        if "answers" in event:
            event["answers"] = [keyed(each, f"{key}.{each['id']}", "label") for each in event["answers"]]
    content["descriptionKey"] = "campaign.description"
    return starter_envelope("A life", "simulation", content, texts | (strings or {}))


class Life:
    def __init__(self, raw, seed="1"):
        self.game = new_game(playable_campaign(content_of(raw), "A life"), seed)

    def do(self, *actions):
        for action in actions:
            step = advance(self.game, action)
            assert step.rejection is None, (action, step.rejection)
            self.game = step.state
        return self

    def week(self, *entries):
        return self.do(*(f"plan.add:{each}" for each in entries), "end_week")

    def refusal(self, action):
        step = advance(self.game, action)
        assert step.state is self.game
        return step.rejection.code

    def set(self, name, value):
        self.game = with_value(self.game, name, value)
        return self

    def __getitem__(self, field):
        return self.state.values[field]

    @property
    def state(self):
        return self.game.inner

    @property
    def view(self):
        return player_view(self.game)

    @property
    def reasons(self):
        return [line.cause.reason for line in self.state.report]

    def offer(self, action):
        return next(each for each in self.view.choices if each.id == action)


def wander(game, seed, steps=120):
    """Each state of a player who takes what the view offers."""
    rng = random.Random(seed)
    yield game
    while steps and not game.ended:
        offers = [each.id for each in player_view(game).choices if each.enabled]
        step = advance(
            game, "end_week" if "end_week" in offers and rng.random() < 0.25 else rng.choice(offers)
        )
        assert step.rejection is None
        game, steps = step.state, steps - 1
        yield game


def random_life(seed, secrets_matter=True):
    """Its hidden values are `secret`, `shame` and `resentment.friend`."""
    rng = random.Random(seed)
    jobs, homes, items, events = (["a", "b", "c"],) * 4
    tests = [
        "food > 40",
        "skill >= 20",
        "known",
        "item.a",
        "course.a",
        "job.b",
        "money < 900",
        "trust.friend > 35",
    ]
    tests += ["secret > 10", "shame", "not shame", "resentment.friend >= 10"] * secrets_matter

    def some(chance=0.4, **fields):
        return {name: value for name, value in fields.items() if rng.random() < chance}

    def cents():
        return rng.randrange(700)

    def condition():
        return when(rng.choice([" and ", " or "]).join(rng.sample(tests, rng.randint(1, 2))))

    def effects():
        stats = {name: rng.randint(-15, 25) for name in rng.sample(["food", "skill", "secret"], 2)}
        sides = {
            side: {"friend": rng.randint(-9, 15)} for side in ("affinity", "trust", "respect", "resentment")
        }
        return some(money=cents() - 400, stats=stats, **sides) | some(
            0.1,
            debt=cents() - 200,
            hours=rng.randint(-9, 9),
            setFlags=[rng.choice(["known", "shame"])],
            clearFlags=["shame"],
            gainItems=[rng.choice(items)],
            loseItems=[rng.choice(items)],
            job=rng.choice(jobs),
            loseJob=True,
            home=rng.choice(homes),
        )

    def gated(**fields):
        return fields | {"effects": effects()} | some(0.3, requires=condition())

    def placed(**fields):
        return gated(**fields) | some(place=rng.choice(["near", "far"]))

    def event():
        answers = [
            {"id": "no", "effects": effects()},
            gated(id="yes", price=cents(), followUp=rng.choice(events)),
        ]
        trigger = rng.choice(["by_chance", "by_chance", "always", "as_follow_up"])
        fields = {"trigger": trigger, "cooldown": rng.randrange(3), "effects": effects()}
        return fields | some(answers=answers, when=condition(), followUp=rng.choice(events))

    return life(
        home="a",
        job="a",
        credit=2000,
        **{rate: rng.randrange(900) for rate in ("savingsRate", "debtRate", "arrearsRate")},
        needs={"food": {"whenLow": effects()}},
        attributes={"skill": {}, "secret": {"hidden": True, "drift": 1}},
        flags={"known": {"hidden": False}, "shame": {}},
        people={"friend": {"resentmentDrift": 2}},
        places={
            "near": {"fare": 30, "swing": 30},
            "far": {"hours": 9, "fare": cents(), "openWhen": condition()},
        },
        jobs={
            key: placed(wage=cents(), minShifts=rng.randrange(2), promotion={"job": above, "weeks": 2})
            for key, above in zip(jobs, "bca", strict=True)
        },
        homes={key: gated(rent=cents(), price=cents(), grace=1, evictsTo="room") for key in homes},
        items={key: placed(price=cents(), repair=cents(), wear=rng.randrange(60)) for key in items},
        courses={"a": placed(fee=cents(), lessons=2, reward=effects())},
        activities={key: placed(price=cents(), cooldown=rng.randrange(2)) for key in "abc"},
        events={key: event() for key in events},
        remarks={"a": {"when": condition()}},
        goals={"rich": {"condition": when("worth > 4000 and course.a")}},
        failures={"broke": {"condition": when("arrears > 4000")}},
        achievements={"a": {"condition": condition()}},
    )
