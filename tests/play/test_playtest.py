from storyproof.kinds.story.playtest.run import StoryRun, rolled, run_of, ways_taken
from storyproof.play.timeline import SetByHand
from storyproof.runtime.playthrough import playthrough_json
from storyproof.text.messages import REJECTIONS
from tests.support.stories import END, content_of, crossing, go, number, scene, story


def toll(price):
    nodes = {
        "start": scene(go("work", "gate", "coins += 2")),
        "gate": scene(go("pay", "end", needs=f"coins >= {price}")),
        "end": END,
    }
    return content_of(story(nodes, {"coins": number()}))


def test_a_run_replays_as_far_as_it_can_and_resumes_when_it_can_again():
    run = StoryRun("1").replayed_on(toll(2)).take("work").take("pay")
    stopped = run.replayed_on(toll(3))
    assert (stopped.position, stopped.blocked) == (1, REJECTIONS["requirement_unmet"])
    resumed = stopped.replayed_on(toll(1))
    assert (resumed.state.ended, resumed.blocked, ways_taken(toll(2), resumed)) == (
        True,
        None,
        [("start", 0), ("gate", 0)],
    )


def test_a_choice_of_the_same_id_at_another_node_is_not_taken_for_it():
    def fork(target):
        return content_of(
            story(
                {
                    "start": scene(go("on", target)),
                    "a": scene(go("on", "end")),
                    "b": scene(go("on", "end")),
                    "end": END,
                }
            )
        )

    run = StoryRun("1").replayed_on(fork("a")).take("on").take("on").replayed_on(fork("b"))
    assert (run.state.inner.node, run.position, run.blocked) == ("b", 1, "The story now goes another way.")


def test_a_step_back_outlives_an_edit():
    run = StoryRun("1", "gate").replayed_on(toll(0)).take("pay").go_to(0)
    assert run.replayed_on(toll(0)).state.inner.node == "gate"


def test_the_same_choice_goes_on_along_the_timeline_and_another_starts_a_branch():
    back = StoryRun("1").replayed_on(content_of(crossing())).take("walk").take("leave").go_to(0)
    assert [each.action for each in back.take("walk").events] == ["walk", "leave"]
    assert [each.action for each in back.take("work").events] == ["work"]


def test_forced_rolls_and_hand_set_values_are_recorded_and_come_back():
    content = content_of(crossing())
    worked = StoryRun("1").replayed_on(content).take("work")
    assert [rolled(worked, content, 0, way).state.inner.variables["coins"] for way in (0, 1)] == [4, 2]
    run = rolled(worked, content, 0, 0).then(SetByHand("coins", 9)).take("bribe")
    playthrough = run.as_playthrough(content)
    assert playthrough_json(playthrough) == {
        "seed": "1",
        "actions": ["work", "bribe"],
        "rolls": [0],
        "edits": [{"after": 1, "var": "coins", "value": 9}],
    }
    again = run_of(content, playthrough)
    assert (again.events, again.state.inner.snapshot()) == (run.events, run.state.inner.snapshot())
    assert [run.go_to(position).is_hand_set for position in range(4)] == [False, False, True, True]


def test_a_value_that_a_variable_cannot_have_is_refused():
    run = StoryRun("1").replayed_on(content_of(crossing())).then(SetByHand("coins", 10))
    assert (run.position, run.blocked) == (0, "“coins” is never above 9.")
