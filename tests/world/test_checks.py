"""Whatever is wrong inside a world is reported, kept, and can be mended."""

import json
from itertools import permutations

import pytest

from storyproof import Action, advance, new_game, player_view
from storyproof.editing.fixes import apply_fix
from storyproof.editing.playtests import add_playtest
from storyproof.kinds.world.checks.consistency import sense_findings
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.playtest.observation import observe
from storyproof.kinds.world.relevance import is_field_of_use
from storyproof.kinds.world.schema import BLUEPRINTS
from storyproof.kinds.world.survey import Survey, ZoneLink
from storyproof.model.findings import finding_json
from storyproof.runtime.playthrough import read_playthrough
from storyproof.validation.validator import check_content, compile_content
from storyproof.workers.task import TaskContext
from storyproof.workers.tasks import tier_3
from tests.support.damage import damaged, every_pair, opened
from tests.support.generated_worlds import random_world
from tests.support.slow import slow_case, slow_where
from tests.support.stories import codes, content_of, text_of
from tests.support.worlds import OF_WORLDS, at, lane, starter, when


def example(entry):
    patch = json.loads(f"{{{entry.example}}}")
    script, content = patch.pop("script", None), starter(patch)
    return with_script(content, script) if script else content


def with_script(content, script, **more):
    playthrough = read_playthrough({"seed": "1", "script": script, **more}, "a test")
    return add_playtest(content, "A walk", playthrough).apply(content)


def some_world(seed):
    return json.loads(WORLDS[seed % len(WORLDS)])


WORLDS = [json.dumps(random_world(seed)) for seed in range(3)]


@pytest.mark.slow
def test_the_world_that_the_examples_start_from_is_clean():
    assert codes(starter({})) == []
    assert [finding.code for finding in observe(starter({}), 60, lambda: None).findings()] == ["wins_itself"]


@pytest.mark.parametrize(
    "entry",
    slow_where(lambda entry: entry.tier == 3 and entry.code != "wins_itself", OF_WORLDS),
    ids=lambda each: each.code,
)
def test_each_example_in_the_catalogue_earns_its_finding(entry):
    findings = check_content(content := example(entry))
    assert {each.code for each in findings if each.tier == 1} <= {entry.code}
    findings += observe(content, 60, lambda: None).findings() if entry.tier == 3 else []
    assert (entry.code, entry.tier, entry.severity) in {
        (each.code, each.tier, each.severity) for each in findings
    }


@pytest.mark.parametrize("seeds", [60, slow_case(300)])
def test_a_damaged_world_saves_with_nothing_lost_and_runs_if_it_passes(seeds):
    broken = ran = 0
    for seed, content in opened(range(seeds), some_world):
        again = content_of(text_of(content))
        assert (text_of(again), codes(again, 1)) == (text_of(content), codes(content, 1)), seed
        assert not lost(every_pair(damaged(seed, some_world)), every_pair(text_of(content))), seed
        if campaign := compile_content(content).campaign:
            player_view(advance(new_game(campaign, "1"), Action("advance", {"ticks": 65})).state)
        broken, ran = broken + (not campaign), ran + bool(campaign)
    assert broken > seeds * 2 // 3 and ran > seeds // 30


def lost(before, after):
    """Saving spells out the usual values, so it may add to a world."""

    def is_within(old, new):
        if not isinstance(old, list) or not isinstance(new, list):
            return old == new and type(old) is type(new)
        if old[:1] == new[:1] == ["object"]:
            return all(
                each[1] is None or any(is_within(each, other) for other in new[1:]) for each in old[1:]
            )
        return len(old) == len(new) and all(map(is_within, old, new))

    return not is_within(json.loads(before), json.loads(after))


@pytest.mark.slow
def test_every_fix_applies_and_removes_its_finding():
    applied = set()
    others = [
        lane(zones={"the attic": {}}),
        lane(modules=["guest", "staff"], objectives={"late": {"condition": when("day >= 2")}}),
        lane(blueprints={"kiosk": {"color": "red", "footprint": {"entrances": [{"offset": 1}]}}}),
        lane(map={"terrain": ["gras*8", "path*", "path*9"]}),
    ]
    contents = [
        *map(example, OF_WORLDS),
        *map(content_of, others),
        *(each for _, each in opened(range(110), some_world)),
    ]
    for content in contents:
        findings = check_content(content)
        for finding in findings[:6]:
            for fix in finding.fixes:
                mended = apply_fix(content, finding.place, fix).apply(content)
                before, after = (
                    sum(each.message == finding.message for each in found)
                    for found in (findings, check_content(mended))
                )
                assert after < before, (finding, fix)
                content_of(text_of(mended))
                applied.add(fix.edit)
    assert applied >= {
        "set",
        "use_module",
        "mend_rows",
        "rename_record",
        "add_text",
        "drop_flaw",
        "rename_flaw",
        "adopt_stray",
    }


def test_too_many_terrains_to_number_are_a_finding():
    terrains = {f"a{number}": {} for number in range(2**15)}
    assert (
        check_content(content_of(lane(terrains=terrains)), 1)[-1].message
        == "There are 32,770 terrains, past the limit of 1,000."
    )


@pytest.mark.parametrize("number", [-(2**53), -1, 0, 2**53])
def test_no_number_breaks_the_checks(number):
    footprint = {"width": number, "height": number, "entrances": [{"offset": number}]}
    for patch in (
        {"blueprints": {"kiosk": {"footprint": footprint}}},
        {"placements": {"kiosk": {"x": number, "y": number - 1 if number == 0 else number, "turns": number}}},
        {"terrains": {"path": {"cost": number}}},
        {"width": min(number, 0), "height": min(number, 0)},
    ):
        assert codes(content_of(lane(**patch)), 1), patch
        codes(content_of(lane(**patch)))


@pytest.mark.parametrize(
    ("patch", "field", "message"),
    [
        (
            {"placements": {"zed": at("kiosk", 4, 0)}},
            "placements.zed",
            "Something else stands there. That is Kiosk at 4, 0.",
        ),
        (
            {"kiosk": {"satisfies": {"hungr": 1}}},
            "blueprints.kiosk.building.satisfies.hungr",
            "There is no need called “hungr”. Did you mean “hunger”?",
        ),
        (
            {"kiosk": {"capacity": 0}},
            "blueprints.kiosk.building.capacity",
            "“Serves at once” goes from 1 to 60,000, not 0.",
        ),
        (
            {"incidents": {"storm": {"closes": ["gate"]}}},
            "incidents.storm.closes[0]",
            "The blueprint “gate” is no building.",
        ),
        (
            {"kiosk": {"openWhen": when("crowd.bat < 1")}},
            "blueprints.kiosk.building.openWhen.field",
            "There is no zone called “bat”. Did you mean “crowd.bar”?",
        ),
        (
            {"map": {"terrain": ["grass*8", "path*7"]}},
            "map.terrain[1]",
            "The map is 8 tiles wide, and this row has 7.",
        ),
        ({"width": 0}, "width", "“Width” goes from 1 to 512, not 0."),
        ({"stats": {"hunger": {}}}, "stats.hunger", "A need has the same id, “hunger”, and is a stat too."),
    ],
)
def test_a_finding_names_its_field_and_its_cause(patch, field, message):
    found = check_content(content_of(lane(**patch)), 1)
    assert [(each.field, each.message) for each in found] == [(f"campaign.content.{field}", message)]


def test_a_size_that_cannot_be_read_is_the_only_finding():
    assert [each.field for each in check_content(content_of(lane(height="N/A")))] == [
        "campaign.content.height"
    ]


def test_a_wall_cuts_a_zone_off_and_out_of_the_graph():
    whole = content_of(lane())
    assert codes(whole) == ["open_ended"]
    assert Survey(whole).zone_links() == [
        ZoneLink("bar", "hall", True),
        ZoneLink("hall", "porch", True),
    ]
    round_the_back = ZoneLink("bar", "porch", False)
    assert round_the_back in Survey(content_of(lane(placements={"kiosk": None}))).zone_links()
    walled = content_of(
        lane(terrains={"wall": {"cost": 0}}, map={"terrain": ["grass*3 wall grass*4", "path*3 wall path*4"]})
    )
    assert [(each.code, each.place.key) for each in check_content(walled)] == [
        ("unreachable_entrance", "kiosk"),
        ("unreachable_zone", "bar"),
        ("open_ended", ""),
    ]
    assert Survey(walled).zone_links() == [ZoneLink("hall", "porch", True)]


def test_what_is_observed_says_so_and_running_out_of_time_blames_nothing():
    content = content_of(lane(kiosk={"price": 21}, failures={"late": {"condition": when("tick >= 50")}}))
    assert [each.message for each in observe(content, 60, lambda: None).findings()] == [
        "No guest used it in 3 unattended runs. This was observed, not proved."
    ]
    assert [each.code for each in observe(content, 0, lambda: None).findings()] == ["undecided"]


def test_forms_offer_a_part_exactly_where_tier_1_allows_it():
    parts = ("actor", "item", "door", "use", "footprint", "building", "guest", "staff", "spawn", "vehicle")
    for has, wants in permutations(parts, 2):
        one, both = (
            starter({"blueprints": {"it": {"nameKey": "campaign.title", **{each: {} for each in some}}}})
            for some in ([has], [has, wants])
        )
        clashes = any("cannot have the part" in each.message for each in sense_findings(both))
        assert is_field_of_use(one[BLUEPRINTS]["it"], wants, MODULES) != clashes, (has, wants)
    staff = next(each for each in one[BLUEPRINTS].values() if each.staff)
    assert not any(is_field_of_use(staff, each, MODULES) for each in ("footprint", "exit", "guest", "mind"))


@pytest.mark.slow
def test_a_script_that_fails_is_reported_at_its_step_as_soon_as_it_is_saved():
    context, content = TaskContext(), content_of(lane())
    before = tier_3(60).run(context, content).findings
    steps = [{"do": "go", "who": "ann", "zone": "bar"}, {"do": "wait", "ticks": 40}, {"do": "expect_win"}]
    (found,) = (
        finding_json(each, "campaign.json")
        for each in tier_3(60).run(context, with_script(content, {"steps": steps})).findings
        if each not in before and each.code == "script_fails"
    )
    assert (found["file"], found["field"]) == ("playtests/a_walk.json", "script.steps[2]")
    assert found["message"].startswith("The script fails at step 3")
    passing = tier_3(60).run(context, with_script(content, {"steps": steps[:2]})).findings
    assert "script_fails" not in [each.code for each in passing]
