"""The rules, one at a time."""

import pytest

from storyproof import Action
from storyproof.base.errors import ContentError
from storyproof.kinds.simulation.money import currency_like
from tests.support.simulations import Life, life, when

JOB = {"wage": 300, "minShifts": 1, "vacancy": 100}


def worker(**content):
    return Life(life(**{"job": "clerk", "jobs": {"clerk": JOB}} | content))


def test_wages_come_before_rent_and_rent_before_arrears():
    player = worker(money=0, homes={"room": {"rent": 500}}, arrearsRate=1000).week("work")
    assert (player["money"], player["arrears"]) == (0, 220)
    player.week("work:3")
    assert player.reasons == ["worked", "wages", "rent", "arrears_paid"]
    assert (player["money"], player["arrears"], player["weeks_behind"]) == (180, 0, 0)


def test_the_preview_is_what_the_week_does():
    player = worker(
        homes={"room": {"rent": 200}},
        places={"town": {"hours": 2, "fare": 50, "prices": 150}},
        activities={"busk": {"place": "town", "price": 100, "effects": {"money": 7}}},
    ).do("plan.add:work:2", "plan.add:do:busk:2", "plan.add:save:100")
    preview = player.game.campaign.rules.viewer(player.state).preview
    assert preview == (22, 60, 350, 550, 600, 200, 964, 0)
    assert "22 of 60 hours and costs $3.50" in player.view.scene.text
    assert player.do("end_week")["money"] == 964


def test_no_money_keeps_nobody_from_work():
    player = worker(money=0, places={"town": {"fare": 50}}, jobs={"clerk": JOB | {"place": "town"}})
    assert (player.week("work")["money"], player["arrears"]) == (250, 0)


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ("dance", "unknown_action"),
        ("plan.add", "invalid_params"),
        ("plan.add:do:nothing", "invalid_params"),
        ("plan.add:save", "invalid_params"),
        ("plan.add:save:-5", "invalid_params"),
        ("plan.add:work:²", "invalid_params"),
        ("end_week:now", "invalid_params"),
        (Action("plan.add", {"what": "do", "id": "feast", "price": 0}), "invalid_params"),
        (Action("plan.add", {"what": "work", "count": True}), "invalid_params"),
        (Action("plan.add", {"what": ["work"]}), "invalid_params"),
        ("plan.add:work:6", "too_many"),
        ("plan.add:do:feast", "cannot_afford"),
        ("plan.add:do:trek:2", "no_time"),
        ("plan.add:borrow:1", "not_possible"),
        ("plan.add:apply:boss", "no_vacancy"),
        ("plan.remove:work", "not_planned"),
        ("answer:yes", "nothing_to_answer"),
    ],
)
def test_what_is_refused_changes_nothing(action, code):
    activities = {"feast": {"price": 1001}, "trek": {"hours": 31}}
    assert worker(activities=activities, jobs={"clerk": JOB, "boss": {"vacancy": 0}}).refusal(action) == code


def test_a_plan_is_changed_by_strings_or_params():
    player = worker(credit=500, activities={"feast": {"price": 1200}})
    player.do(Action("plan.add", {"what": "work", "count": 3}), "plan.remove:work:1", "plan.add:borrow:200")
    player.do(Action("plan.add", {"what": "do", "id": "feast"}))
    assert player.state.plan == (("borrow", "", 200), ("work", "", 2), ("do", "feast", 1))
    assert player.refusal("plan.remove:borrow") == "cannot_afford"
    assert player.do("end_week", "plan.repeat").state.plan == (("work", "", 2),)
    assert player.do("plan.clear").state.plan == ()


def test_a_job_warns_dismisses_hires_and_promotes():
    jobs = {
        "clerk": JOB | {"promotion": {"job": "boss", "weeks": 2}},
        "boss": {"requires": when("course.law")},
    }
    player = worker(jobs=jobs, courses={"law": {"fee": 0, "lessons": 2}})
    assert (player.week().reasons, player.week().reasons) == (["warned"], ["fired"])
    assert player.refusal("plan.add:work") == "no_job"
    assert player.week("apply:clerk").week("work").week("work").state.job == "clerk"
    assert player.week("work", "study:law:2").state.job == "boss"
    assert player.refusal("plan.add:study:law") == "not_possible"


def test_arrears_end_in_eviction():
    player = Life(
        life(money=0, homes={"room": {"rent": 9, "grace": 1, "evictsTo": "sofa"}, "sofa": {"rent": 0}})
    )
    assert (player.week().state.home, player.week().state.home) == ("room", "sofa")


def test_an_item_helps_until_it_wears_out_and_can_be_mended():
    item = {"price": 10, "repair": 5, "wear": 50, "effects": {"hours": 3}}
    player = Life(life(items={"bike": item})).week("buy:bike")
    assert "0 of 63 hours" in player.view.scene.text
    assert player.week("repair:bike")["item.bike"] == 50
    assert "wore_out" in player.week().reasons
    assert "0 of 60 hours" in player.week().view.scene.text


def test_a_need_drifts_and_bites_when_low():
    player = Life(life(needs={"food": {"initial": 35, "whenLow": {"money": -100}}}))
    assert (player.week()["money"], player.week()["money"], player["var.food"]) == (1000, 900, 15)


def test_interest_is_in_whole_cents():
    player = Life(life(credit=999, savingsRate=150, debtRate=250)).week("save:999", "borrow:999")
    assert (player["savings"], player["debt"]) == (1013, 1023)


def test_an_event_waits_for_its_answer_and_is_followed_up():
    answers = [{"id": "no"}, {"id": "yes", "price": 400, "followUp": "back", "followUpWeeks": 2}]
    events = {
        "ask": {"once": True, "answers": [*answers, {"id": "all", "price": 5000}]},
        "back": {"trigger": "as_follow_up", "effects": {"money": 900}},
    }
    player = Life(life(events=events)).week()
    assert (player["week"], player.view.scene.text) == (1, "ask\n\nask text")
    assert (player.refusal("end_week"), player.refusal("answer:all")) == ("answer_first", "cannot_afford")
    assert player.offer("answer:yes").label == "yes label ($4)"
    player.do(Action("answer", {"id": "yes"}))
    assert [player["money"], *(player.week()["money"] for _ in range(3))] == [600, 600, 1500, 1500]


def test_cooldowns():
    player = Life(life(events={"rain": {"cooldown": 2}}, activities={"spa": {"cooldown": 1}}))
    assert player.week("do:spa").refusal("plan.add:do:spa") == "too_soon"
    assert [player.week()["seen.rain"] for _ in range(6)] == [1, 1, 2, 2, 2, 3]


def test_events_happen_by_weight():
    events = {"often": {"weight": 9, "cooldown": 0}, "seldom": {"weight": 1, "cooldown": 0}}
    player = Life(life(events=events, weeks=1000, eventChance=50))
    player.do(*["end_week"] * 1000)
    assert 400 < player["seen.often"] < 500 and 30 < player["seen.seldom"] < 75


@pytest.mark.parametrize(
    ("content", "weeks", "ending"),
    [
        ({"goals": {"a": {"condition": when("week >= 2")}}}, 2, ("won", "win")),
        ({"goals": {"a": {"condition": when("week >= 2")}}, "winsEarly": False}, 20, ("won", "win")),
        ({"goals": {"a": {"condition": when("week == 2")}}, "winsEarly": False}, 20, ("out_of_time", "loss")),
        ({name: {"a": {"condition": when("week == 3")}} for name in ("goals", "failures")}, 3, ("a", "loss")),
    ],
)
def test_endings(content, weeks, ending):
    player = Life(life(**content)).do(*["end_week"] * weeks)
    assert (player.view.ending.id, player.view.ending.outcome, player.view.choices) == (*ending, ())
    assert player.refusal("end_week") == "session_ended"


def test_a_locked_move_says_what_it_needs_unless_that_is_hidden():
    activities = {"gala": {"requires": when("charm > 4 and secret > 4")}}
    player = Life(life(attributes={"charm": {}, "secret": {"hidden": True}}, activities=activities))
    assert player.offer("plan.add:do:gala").reason == "Needs: charm, 5 or more."
    assert player.set("charm", 5).offer("plan.add:do:gala").reason == "You cannot do that yet."


def test_a_text_prints_what_a_player_can_see():
    text = "{money} in {week, plural, one {# week} other {# weeks}}"
    player = Life(
        life({"remarks.a.text": text, "engine.currency": "1.234,56 €"}, remarks={"a": {}}, money=123450)
    )
    assert player.week().view.passed[0].paragraphs[-1].text == "1.234,50 € in 1 week"


@pytest.mark.parametrize(
    ("example", "spelt"),
    [("$1,234.56", "−$12,000.05"), ("1234,56 лв.", "−12000,05 лв."), ("¥123,456", "−¥1,200,005")],
)
def test_money_is_written_after_its_example(example, spelt):
    assert currency_like(example).spell(-1200005) == spelt


@pytest.mark.parametrize(
    ("name", "value"), [("mony", 1), ("money", -1), ("money", True), ("job", "x"), ("week", 3)]
)
def test_a_value_that_does_not_fit_is_refused(name, value):
    with pytest.raises(ContentError):
        worker().set(name, value)
