from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from storyproof.runtime.playthrough import PLAYTESTS
from storyproof_studio.kinds.simulation.playtest.offers import DETAIL, LESS, MOST
from tests.support.designing import click_cell, end_week, offer, open_starter, plan, report, section, state


def planned(writer):
    return [each.removesuffix(" | ") for each in writer.rows("The plan")]


def retype(writer, name, text):
    writer.click(name)
    writer.press("Ctrl+A")
    writer.type(text)


def test_a_week_is_planned_lived_and_taken_back(writer):
    open_starter(writer).press("F5")
    assert "expects more shifts" in writer.words_in(writer.workspace.playtest)
    plan(writer, "Work", MOST)
    plan(writer, "Work", LESS)
    plan(writer, "Rest")
    writer.press("+", "+", "-")
    assert planned(writer) == ["Work: Shop assistant, $60 a shift ×4", "Rest ×2"]
    assert "18 of 60 hours left" in writer.words_in(writer.workspace.playtest)
    assert "should end with $317" in writer.find("Outlook").text()
    assert offer(writer, "Rest").text(DETAIL) == "Energy +15"
    writer.tab("Bank")
    retype(writer, "Sum", "999\n")
    assert writer.find("About it").text() == "There is not enough money."
    retype(writer, "Sum", "199.5\n")
    writer.tab("Shop")
    assert offer(writer, "Buy").text(DETAIL) == "There is not enough money."
    writer.click_row("The plan", "Save $199.50", 1)
    assert offer(writer, "Buy").text(DETAIL) == "Energy +8 a week"
    end_week(writer)
    assert "Wages  Money +$240" in report(writer) and "Rent: A rented room  Money −$120" in report(writer)
    assert writer.find("Money in hand").text() == "$317"
    assert writer.workspace.playtest.report.money.lines[0].values == [20000, 31700]
    writer.press("Ctrl+R")
    assert len(planned(writer)) == 2
    writer.click("Clear")
    assert planned(writer) == ["Nothing is planned yet."]
    writer.press("Shift+F7", "Shift+F7")
    assert (writer.find("The week").text(), state(writer).plan) == ("Week 1 of 12", ())
    writer.press("F8")
    assert planned(writer) == ["Work: Shop assistant, $60 a shift ×5"]
    writer.press("Shift+F8")

    # The game follows a new wage, and a new name that changes an id.
    writer.press("Ctrl+2")
    click_cell(writer, "Jobs", "Shop assistant", "Wage")
    writer.type("100\n")
    section(writer, "Activities")
    click_cell(writer, "Activities", "Rest", "Name")
    writer.press("Return", "Ctrl+A")
    writer.type("Nap\n")
    writer.settle()
    writer.press("F5")
    assert (writer.find("The week").text(), writer.find("Money in hand").text()) == ("Week 2 of 12", "$477")
    assert "Nap ×2" in report(writer) and "nap" in writer.content.tables["activities"]


def test_a_game_starts_from_a_chosen_week_and_state_and_is_saved(writer):
    def choose(dialog):
        writer.type("99\n")
        assert writer.find("What is wrong").text() == "Week: It goes from 1 to 12, not 99."
        retype(writer, "Week", "12")
        writer.pick("Job", "Shop manager")
        retype(writer, "Food", "101")
        assert writer.find("What is wrong").text() == "Food: It goes from 0 to 100, not 101."
        assert not dialog.buttons["Start"].isEnabled()
        retype(writer, "Food", "90")
        retype(writer, "Money", "$2,500")
        retype(writer, "Resentment (The neighbour)", "89")
        writer.click("Start")

    def go_broke(_):
        retype(writer, "Money", "0\n")

    open_starter(writer).will_do(choose)
    writer.press("F6")
    assert (state(writer).week, state(writer).job, writer.find("Money in hand").text()) == (
        12,
        "manager",
        "$2,500",
    )
    assert writer.workspace.playtest.report.title.text() == "NO REPORT YET"
    assert "Hand-set" in writer.find("About this game").text()
    assert state(writer).values["resentment.neighbour"] == 89
    shown = writer.words_in(writer.workspace.playtest)
    assert "30 · 30 · 30<" in shown and "resentment" not in shown.lower()
    end_week(writer)
    assert "A WIN Every goal is met." in writer.words_in(writer.workspace.playtest)
    writer.will_answer("Add playtest")
    writer.click("Save as a playtest…")
    assert writer.content[PLAYTESTS]["a_win.json"].playthroughs[0].start_at == "12"
    writer.press("Ctrl+T")
    assert writer.rows("Playtests") == ["A win | As before: 1 week, won, from a hand-set state"]
    writer.click("Play again")
    assert (state(writer).outcome, state(writer).values["money"]) == (None, 250000)
    writer.will_do(go_broke)
    writer.click("Set values…")
    end_week(writer)
    assert "A LOSS Time has run out." in writer.words_in(writer.workspace.playtest)


def test_the_sample_opens_from_the_welcome_page_and_its_games_replay(writer):
    writer.click("Rent Is Due")
    writer.document.proving.background.close()
    writer.settle()
    writer.tab("Saved playtests")
    assert writer.rows("Playtests") == [
        "A careless year | 6 weeks, lost",
        "A good year | 52 weeks, won",
        "Bg a careless year | 17 weeks, lost",
        "Bg a good year | 52 weeks, won",
    ]
    writer.click_row("Playtests", "Bg a good year")
    writer.click("Open")
    assert state(writer).outcome.is_won and "лв." in writer.find("Money in hand").text()
    meters = writer.find("Needs and attributes")
    assert meters.names_width() > meters.fontMetrics().horizontalAdvance("Настроение")
    chart = writer.workspace.playtest.report.money
    writer.click(chart, chart.rect().center())
    assert state(writer).week == 27
    while not state(writer).events:
        writer.document.playtest.step(1)
    before = state(writer)
    writer.press("Ctrl+Return")
    assert state(writer) is before
    writer.press(str(1 + [each.isEnabled() for each in writer.workspace.playtest.scene.answers].index(True)))
    assert any(line.cause.answer for line in state(writer).report)


def test_the_bots_can_be_cancelled_while_the_window_lives(writer):
    def cancel():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            dialog.buttons["Cancel"].click()

    open_starter(writer).press("Ctrl+5")
    retype(writer, "Games", "100000")
    timer = QTimer(interval=50, timeout=cancel)
    timer.start()
    writer.click("Run the bots")
    assert (timer.isActive(), writer.workspace.balance.outcomes) == (False, [])


def test_the_planner_foresees_the_needs_and_warns_of_one_that_will_run_low(writer):
    open_starter(writer).press("F5")
    plan(writer, "Work", MOST)
    meters = writer.find("Needs and attributes")
    assert meters.accessibleDescription() == "Energy 70 → 45, Food 70 → 45, Skill 0"
    assert writer.find("Warnings").text() == ""
    for _ in range(2):
        end_week(writer)
        writer.press("Ctrl+R")
    assert writer.find("Warnings").text() == "Running low: Energy, Food."
    writer.tab("Courses")
    assert offer(writer, "Study").text(DETAIL).startswith("Lesson 1 of 6")
    writer.press("Ctrl+4")
    assert writer.workspace.problems.isVisible()
