"""A press that comes too soon for the new scene to have been read."""

import time

import pytest

from tests.support.browser import exported
from tests.support.slow import slow_case
from tests.support.stories import content_of
from tests.web.stairs import stairs


class Hand:
    """Real input that bears the times it is given, so that a busy machine changes no result."""

    def __init__(self, tab):
        self.page, self.devtools = tab.page, tab.page.context.new_cdp_session(tab.page)
        self.began = None

    def send(self, method, milliseconds, **fields):
        self.began = self.began or time.time()
        moment = self.began + milliseconds / 1000
        time.sleep(max(0, moment - time.time()))
        self.devtools.send(f"Input.dispatch{method}Event", fields | {"timestamp": moment})

    def centre(self, selector):
        box = self.page.locator(selector).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def tap(self, selector, at, held=0):
        self.send("Touch", at, type="touchStart", touchPoints=[self.centre(selector)])
        self.send("Touch", at + held, type="touchEnd", touchPoints=[])
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def click(self, selector, at, held=0, count=1):
        fields = self.centre(selector) | {"button": "left", "clickCount": count}
        self.send("Mouse", at, type="mousePressed", **fields)
        self.send("Mouse", at + held, type="mouseReleased", **fields)

    def key_down(self, digit, at, **fields):
        self.send("Key", at, type="keyDown", key=digit, code=f"Digit{digit}", **fields)

    def type(self, digit, at):
        self.key_down(digit, at)
        self.send("Key", at, type="keyUp", key=digit, code=f"Digit{digit}")


UP, LEAP, LEAVE = (f"#choices li:nth-child({place}) button" for place in (1, 2, 3))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return exported(content_of(stairs()), tmp_path_factory.mktemp("web") / "stairs.html")


@pytest.fixture
def tab(new_tab, file):
    """Past the first scene, whose description would move the choices."""
    tab = new_tab(in_real_time=True, viewport={"width": 390, "height": 800}, has_touch=True).open(file)
    tab.press("1")
    return tab.read()


@pytest.mark.parametrize(("way", "target"), [("tap", UP), slow_case("click", UP), slow_case("type", "1")])
def test_a_second_press_after_450_ms_is_dropped_and_a_later_one_is_taken(tab, way, target):
    press = getattr(Hand(tab), way)
    press(target, 0)
    press(target, 450)
    assert tab.read().scene == ["Step 2."]
    getattr(Hand(tab), way)(target, 0)
    assert tab.read().scene == ["Step 3."]


@pytest.mark.slow
def test_a_second_tap_is_dropped_wherever_it_lands(tab):
    hand = Hand(tab)
    hand.tap(UP, 0)
    hand.tap(LEAVE, 450)
    assert tab.read().scene == ["Step 2."]


@pytest.mark.slow
def test_a_press_that_began_too_soon_is_dropped_however_late_it_ends(tab):
    hand = Hand(tab)
    hand.click(UP, 0)
    hand.click(UP, 450, held=600)
    assert tab.scene == ["Step 2."]


@pytest.mark.slow
def test_a_slow_double_click_is_one_choice(tab):
    hand = Hand(tab)
    hand.click(UP, 0)
    hand.click(UP, 900, count=2)
    assert tab.scene == ["Step 2."]


@pytest.mark.parametrize("button", ["#again", "#restart"])
@pytest.mark.slow
def test_a_second_tap_does_not_restart_from_an_unread_ending(tab, button):
    hand = Hand(tab)
    hand.tap(LEAVE, 0)
    hand.tap(button, 450)
    assert tab.read().scene == ["Outside."]


@pytest.mark.slow
def test_a_second_tap_does_not_answer_an_unread_question(tab):
    hand = Hand(tab)
    hand.tap("#restart", 0)
    hand.tap("#confirm", 450)
    assert (tab.read().scene, tab.question[:7]) == (["Step 1."], "Give up")


@pytest.mark.slow
def test_a_burst_of_presses_is_one_choice_and_so_is_a_held_key(tab):
    hand = Hand(tab)
    for at in range(0, 1200, 100):
        hand.type("1", at)
    hand = Hand(tab.read())
    for at in (0, 700, 1400):
        hand.key_down("1", at, autoRepeat=bool(at))
    assert tab.scene == ["Step 3."]


@pytest.mark.slow
def test_a_held_enter_does_not_answer_the_question_that_it_opened(tab):
    tab.page.focus("#restart")
    tab.page.keyboard.down("Enter")
    tab.read().page.keyboard.down("Enter")
    assert tab.question.startswith("Give up")


@pytest.mark.slow
def test_two_keys_struck_together_are_one_choice(tab):
    hand = Hand(tab)
    hand.key_down("1", 0)
    hand.key_down("2", 20)
    assert tab.scene == ["Step 2."]


@pytest.mark.slow
def test_keys_typed_after_a_dropped_one_do_not_fall_on_the_wrong_scene(tab):
    hand = Hand(tab)
    for at, digit in ((0, "1"), (150, "1"), (300, "3")):
        hand.type(digit, at)
    assert tab.scene == ["Step 2."]


@pytest.mark.slow
def test_other_keys_and_a_mouse_that_has_moved_need_not_wait(tab):
    hand = Hand(tab)
    for at, digit in ((0, "1"), (100, "2"), (200, "1")):
        hand.type(digit, at)
    for at, choice in ((300, LEAP), (400, UP)):
        hand.click(choice, at)
    assert tab.scene == ["Step 24."]
    for key in ("Tab", "Enter") * 2:
        tab.page.keyboard.press(key)
    assert tab.scene == ["Step 26."]
