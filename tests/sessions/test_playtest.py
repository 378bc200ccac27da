from storyproof.sessions.playtest import start_run
from tests.support.stories import END, content_of, go, number, scene, story


def toll(price):
    nodes = {
        "start": scene(go("work", "gate", "coins += 2")),
        "gate": scene(go("pay", "end", needs=f"coins >= {price}")),
        "end": END,
    }
    return content_of(story(nodes, {"coins": number()}))


def test_a_run_replays_as_far_as_it_can_and_resumes_when_it_can_again():
    run = start_run(toll(2), "1").take("work").take("pay")
    stopped = run.replayed_on(toll(3))
    assert (stopped.steps, stopped.blocked.code) == (1, "requirement_unmet")
    resumed = stopped.replayed_on(toll(1))
    assert (resumed.state.ended, resumed.blocked, resumed.ways_taken()) == (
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

    run = start_run(fork("a"), "1").take("on").take("on").replayed_on(fork("b"))
    assert (run.state.inner.node, run.steps) == ("b", 1)


def test_stepping_back_forgets_the_step():
    run = start_run(toll(0), "1", "gate").take("pay").step_back()
    assert run.replayed_on(toll(0)).state.inner.node == "gate"
