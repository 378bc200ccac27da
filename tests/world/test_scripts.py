"""Scripted testers: what steps do, how they fail, their limits, recording, and their file."""

import json
import random
import shutil

import pytest

from storyproof import Action
from storyproof.base.errors import EditError, FileError
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.world.edits.records import rename_record
from storyproof.kinds.world.edits.scripts import insert_steps, move_step, script_place, wrap_step
from storyproof.kinds.world.playtest.frames import Order
from storyproof.kinds.world.playtest.host import Host
from storyproof.kinds.world.playtest.observation import observe
from storyproof.kinds.world.playtest.scripts.verbs import VERBS
from storyproof.model.content import Place
from storyproof.play.replay import replay
from storyproof.project.folder import open_project
from storyproof.project.value_json import read_value, write_value
from storyproof.runtime.playthrough import PLAYTESTS, Playthrough, playthrough_json, read_playthrough
from storyproof.runtime.tester_script import Script, ScriptStep, Verb, steps_in
from storyproof.validation.validator import playable_campaign
from tests.support import adventures, farms
from tests.support.adventures import adventure, cond, random_steps, shuffled_sample
from tests.support.commands import run
from tests.support.farms import farm, random_farm, random_order, scripted, step
from tests.support.generated_worlds import random_command, random_world
from tests.support.slow import seed_cases
from tests.support.stories import ROOT, content_of, saved
from tests.support.worlds import at, lane

FROZEN = ROOT / "tests/fixtures/formats/scripts-1"
ROOMS = adventure("@k#.g m.D.. ..#..", "aa.bb aa.bb aa.bb")


def passes(raw, *steps):
    game, failure = scripted(raw, *steps)
    assert failure is None
    return game


def playthrough(*steps, **more):
    return read_playthrough({"seed": "1", "script": {"steps": list(steps), **more}}, "test.json")


def test_every_verb_has_a_form():
    assert set(Verb.__args__) == set(VERBS)


def test_the_player_finds_its_way_to_what_it_has_not_seen():
    game = passes(
        ROOMS,
        step("take", thing="key"),
        step("take", thing="gem"),
        step("expect_in", zone="b"),
        step("go", zone="b"),
        step("go_to", x=0, y=2),
        step("expect", when="has.gem and opened.door"),
    )
    assert game.tile("hero") == (0, 2)


def test_forward_is_the_way_that_it_last_moved_or_turned():
    square = step(
        "repeat", step("move", direction="forward", tiles=2), step("turn", direction="right"), times=3
    )
    game = passes(adventure("@.. ... ..."), step("turn", direction="east"), square)
    assert (game.tile("hero"), game.state.tick) == ((0, 2), 10)


def test_a_step_lasts_as_long_as_the_ground_makes_it():
    assert passes(adventure("@%%."), step("move", direction="east", tiles=3)).state.tick == 7


def test_a_non_player_does_as_told_and_stands_still_against_its_own_mind():
    raw = adventure(
        "@#m.g. .#....", "..aabb ..aabb", blueprints={"man": {"mind": {"goals": [{"wants": "wander"}]}}}
    )
    steps = (
        step("take", who="man", thing="gem"),
        step("go", who="man", zone="a"),
        step("drop", who="man", thing="gem"),
    )
    game = passes(raw, *steps, step("wait", who="man", ticks=60))
    assert game.tile("man") == game.tile("gem") == (3, 0)


def test_a_guest_and_staff_are_steered_and_a_guest_uses_a_building():
    game = passes(
        lane(placements={"bob": at("waiter", 1)}),
        step("go_to", who="ann", x=7, y=0),
        step("wait", who="ann", ticks=40),
        step("expect", when="served.kiosk == 0"),
        step("use", any="visitor", thing="kiosk"),
        step("expect", when="served.kiosk == 1 and sales == 5"),
        step("hire", thing="cleaner", zone="hall"),
        step("go", any="cleaner", zone="bar"),
        step("expect_in", any="cleaner", zone="bar"),
        step("go", who="bob", zone="porch"),
    )
    assert game.tile("bob") == (0, 1)


def test_vehicles_work_side_by_side_or_in_turn():
    raw = farm("T.ppp T.ppp")
    assert passes(raw, step("sow", zone="plot", crop="oats")).read("growing") == 6
    assert passes(raw, step("sow", zone="plot", crop="oats", once=True)).read("growing", "working") == [0, 1]
    game = passes(
        raw,
        step("go_to", who="tractor", x=2, y=0),
        step("lower", who="tractor", crop="oats"),
        step("move", who="tractor", direction="east", tiles=2),
        step("until", when="ripe == 3"),
        step("if", step("harvest", zone="plot"), when="ripe > 0"),
        step("if", step("halt", who="tractor_"), when="ripe > 0"),
    )
    assert game.read("harvest") == 9 and 360 < game.state.tick < 370


LOST = {"late": {"condition": cond("tick > 20")}}
FAILING = [
    (ROOMS, [step("go", zone="b")], "step 1, “Go to B”, on tick 0. It is refused: You cannot get there"),
    (
        ROOMS,
        [step("rest"), step("repeat", step("move", direction="north"))],
        "step 2.1, “Move north”, on tick 1.",
    ),
    (ROOMS, [step("drop", who="man", thing="key")], "“Man: Put down Key”, on tick 0. It does not carry one."),
    (ROOMS, [step("go_to", x=9, y=9)], "That tile is off the map."),
    (
        ROOMS,
        [step("expect", when="has.key or at.b")],
        "It does not hold: has “Key” is 0 and at “B” is false.",
    ),
    (ROOMS, [step("expect_in", zone="b")], "It is at 0, 0, in “A”."),
    (
        ROOMS,
        [step("wait", ticks=5), step("take", thing="kye")],
        "tick 0. There is no blueprint called “kye”.",
    ),
    (ROOMS, [step("go")], "Fill in “Zone”."),
    (ROOMS, [step("until", when="money > 1")], "belongs to the rules “Money”"),
    (ROOMS, [step("harvest", zone="a")], "The rules of this world have no “Harvest a field”."),
    (ROOMS, [step("wait", ticks=0)], "“How long” goes from 1"),
    (ROOMS, [step("expect_win")], "The game is still going on."),
    (lane(), [step("go", zone="bar")], "Pick whom it is for."),
    (lane(), [step("go", who="kiosk", zone="bar")], "is not something that this one can do"),
    (lane(), [step("go", any="waiter", zone="bar")], "There is no “Waiter” now."),
    (lane(), [step("close_zone", zone="bar"), step("go", who="ann", zone="bar")], "The zone is closed, full"),
    (lane(), [step("move", who="ann", direction="west")], "Nobody can walk on this ground."),
    (lane(kiosk={"price": 99}), [step("use", who="ann", thing="kiosk")], "There is not enough money."),
    (lane(), [step("demolish", who="kiosk"), step("close", who="kiosk")], "That is no longer there."),
    (farm(economy={"funds": 5}), [step("sow", zone="plot", crop="oats")], "The money for seed ran out."),
    (farm(failures=LOST), [step("wait", ticks=99)], "on tick 21. The game is lost: Late."),
    (farm(), [step("repeat", step("expect", when="day == 1"))], "It goes round and round"),
    (farm(), [step("repeat", step("repeat", step("repeat")), times=9)], "It goes round and round"),
    (farm(), [step("repeat", step("wait", ticks=7))], "on tick 300. It is still going after 300 ticks"),
    (farm(), [step("until", when="day > 99")], "It is still going after 300 ticks"),
]


@pytest.mark.parametrize(("raw", "steps", "words"), FAILING, ids=[each[2][-30:] for each in FAILING])
def test_a_failure_names_the_step_and_the_reason(raw, steps, words):
    assert words in scripted(raw, *steps, limit=300)[1]


def test_the_end_of_the_game_skips_to_the_expectations():
    raw, steps = (
        farm(failures=LOST),
        (step("wait", ticks=99), step("halt", who="tractor"), step("expect_loss")),
    )
    assert passes(raw, *steps).state.tick == 21
    assert "step 4" in scripted(raw, *steps, step("expect", when="tick > 50"))[1]


def test_a_run_is_stopped_and_scrubbed_at_any_tick():
    content, host = content_of(farm()), Host(lambda: None)
    script = playthrough(step("wait", ticks=5), step("repeat", step("turn", who="tractor", direction="left")))

    def after(**order):
        picture = host.carry_out(content, Order(**order, seconds=60))
        return picture.tick, picture.script[:2], picture.hash

    assert after(restart=script, ticks=3)[:2] == (3, ("running", (0,)))
    ahead = after(ticks=27)
    assert (ahead[:2], after(go_to=4)[:2]) == ((30, ("running", (1, 0))), (4, ("running", (0,))))
    assert after(ticks=26) == ahead and after(ticks=1)[0] == 31
    assert after(stops_script=True, ticks=9)[:2] == (40, ("stopped", (1, 0)))
    assert max(host.run.commands) == 31


def record(raw, seed, orders):
    """The script that the orders come to must end as they did."""
    content, host = content_of(raw), Host(lambda: None)
    host.carry_out(content, Order(restart=Playthrough(seed, ()), records=True))
    for order in orders(host):
        picture = host.carry_out(content, Order(**order, records=True, seconds=60))
    again = read_playthrough(
        playthrough_json(Playthrough(seed, (), script=Script(steps=picture.recorded))), "x"
    )
    outcome = replay(playable_campaign(content, "world.json"), again)
    assert (outcome.get("failure"), outcome["state"]["hash"]) == (None, picture.hash)
    return {each.do for each in picture.recorded}


@pytest.mark.slow
def test_a_recording_of_any_farm_or_park_replays_to_the_same_hash():
    verbs = set()
    for seed in range(2):
        rng = random.Random(seed)
        for raw, command in (
            (random_farm(seed), lambda host, rng=rng: random_order(rng)),
            (random_world(seed), lambda host, rng=rng: random_command(rng, host.run.state)),
        ):

            def orders(host, rng=rng, command=command):
                for _ in range(70):
                    yield {"command": command(host), "ticks": rng.choice([0, 0, 3, 9])}
                    yield from [{"go_to": host.run.state.tick - 4}] * (rng.random() < 0.05)

            verbs |= record(raw, str(seed), orders)
    assert verbs >= {
        "sow",
        "lower",
        "move",
        "go_to",
        "turn",
        "wait",
        "build",
        "hire",
        "close_zone",
        "set_price",
    }


@pytest.mark.parametrize("seed", seed_cases(range(2)))
def test_a_recording_of_any_adventure_replays_to_the_same_hash(seed):
    raw, rng = shuffled_sample(seed), random.Random(seed)
    moves = [move for _, move in random_steps(raw, seed, 30) if move]
    moves += [f"move:{rng.choice(['north', 'east', 'east'])}" for _ in range(12)]
    assert len(record(raw, str(seed), lambda host: ({"command": Action(each)} for each in moves))) > 3


@pytest.mark.parametrize("sample", [farms.SAMPLE, adventures.SAMPLE], ids=lambda each: each.name)
@pytest.mark.slow
def test_each_sample_is_won_by_a_script_that_replays_to_the_same_hash(sample):
    playtests = open_project(sample).content[PLAYTESTS].items()
    ((name, kept),) = [(name, each) for name, file in playtests for each in file.playthroughs if each.script]
    result = run("replay", sample, sample / "playtests" / name, "--json")
    assert (result.returncode, kept.script.steps[-1].do) == (0, "expect_win")
    assert json.loads(result.stdout)["state"]["hash"] == kept.expect["state"]["hash"]


def test_the_frozen_example_passes_and_an_endless_script_ends_every_command(tmp_path):
    project = shutil.copytree(FROZEN, tmp_path / "farm")
    endless = saved(playthrough_json(playthrough(step("repeat"))), project / "playtests/a_loop.json")
    for arguments in (("replay", project, endless), ("test", project)):
        result = run(*arguments)
        assert result.returncode == 1 and "at step 1, “Repeat for ever”, on tick 0." in result.stdout
    assert "ok      sow_and_reap.json" in result.stdout
    seen = observe(open_project(project).content, 60, lambda: None)
    assert (seen.playtests, [each.code for each in seen.findings()]) == (2, ["script_fails"])


def test_tier_3_counts_what_a_script_plays_but_not_what_it_steers():
    def unmet(*steps):
        content = content_of(
            lane(
                kiosk={"satisfies": {"hunger": 0}},
                failures={"late": {"condition": cond("tick > 99")}},
                objectives={"sold": {"condition": cond("sales > 0 or staff > 0")}},
            )
        )
        content = add_playtest(content, "a", playthrough(*steps, step("wait", ticks=40))).apply(content)
        return observe(content, 60, lambda: None).unmet

    assert unmet(step("hire", thing="waiter", zone="bar")) == set()
    assert unmet(step("use", who="ann", thing="kiosk")) == {"sold"}


def nested(depth):
    return step("repeat", nested(depth - 1)) if depth else step("rest")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ([], "the script should be a group of fields"),
        ({"step": []}, "has no field “step”. Did you mean “steps”?"),
        ({"steps": [step("rest"), step("repeat", {"do": "wiat"})]}, "step 2.1 of the script has"),
        ({"steps": [{"zone": "a"}]}, "step 1 of the script lacks the field “do”"),
        ({"steps": [step("wait", ticks="3")]}, "which should be a whole number"),
        (
            {"steps": [{"do": "if", "condition": {"field": "day"}}]},
            "its condition lacks the field “operator”",
        ),
        ({"steps": [step("wait", step("rest"))]}, "has steps inside it"),
        ({"steps": [nested(12)]}, "nests too deeply"),
        ({"steps": [nested(400)]}, "nests too deeply"),
        ({"steps": [step("rest")] * 5001}, "more than 5,000 steps"),
    ],
)
def test_a_script_that_cannot_be_read_is_refused_by_its_place(script, words):
    with pytest.raises(FileError, match=r"a\.json") as refusal:
        read_playthrough({"seed": "1", "script": script}, "a.json")
    assert words in str(refusal.value)


def with_script(raw, *steps):
    content = content_of(raw)
    return add_playtest(content, "a", playthrough(*steps)).apply(content), script_place("a.json")


def test_renames_follow_into_scripts_and_the_journal_keeps_them():
    sow = step("sow", who="tractor", zone="plot", crop="oats")
    content, place = with_script(
        farm(), step("until", sow, step("halt", any="tractor"), when="growing_in.plot")
    )
    for table, old, new in (
        ("zones", "plot", "lea"),
        ("crops", "oats", "rye"),
        ("placements", "tractor", "old"),
    ):
        content = rename_record(content, Place(table, old), new).apply(content)
    (until,) = content.at(place).steps
    assert until.condition.field == "growing_in.lea"
    assert until.steps == (
        ScriptStep(do="sow", who="old", zone="lea", crop="rye"),
        ScriptStep(do="halt", any="tractor"),
    )
    playtest = content[PLAYTESTS]["a.json"]
    assert read_value(json.loads(json.dumps(write_value(playtest)))) == playtest


def test_steps_are_moved_and_no_edit_makes_a_script_that_cannot_be_read():
    content, place = with_script(farm(), step("rest"), step("repeat", step("look")), nested(11))
    moved = move_step(content, place, (0,), (1, 1)).apply(content)
    assert [(trail, each.do) for trail, each in steps_in(moved.at(place))][:3] == [
        ((0,), "repeat"),
        ((0, 0), "look"),
        ((0, 1), "rest"),
    ]
    for edit, *arguments in (
        (move_step, (1,), (1, 0)),
        (move_step, (1,), (0, 0)),
        (wrap_step, (2,)),
        (insert_steps, (0,), [ScriptStep(do="rest")] * 5000),
    ):
        with pytest.raises(EditError):
            edit(content, place, *arguments)
