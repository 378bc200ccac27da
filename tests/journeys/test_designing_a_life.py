"""From the welcome page to a simulation with a job of one's own, played and balanced."""

import pytest
from PySide6.QtWidgets import QApplication

from storyproof.kinds.simulation.schema import JOBS
from storyproof.project.folder import open_project
from storyproof_studio.kinds.simulation.playtest.offers import MOST
from tests.support.designing import cells, click_cell, end_week, plan, report, state


@pytest.mark.slow
def test_a_job_is_added_mended_played_and_balanced(writer):
    writer.will_answer("Start designing", "Small town")
    writer.click("New simulation")
    writer.settle()
    writer.click("Add job")
    writer.type("Baker\n")
    click_cell(writer, "Jobs", "Baker", "Wage")
    writer.type("72.50\n")
    click_cell(writer, "Jobs", "Baker", "Advertised")
    writer.type("100\n")
    writer.fill("Requires", "skill >= 150")
    (code,) = writer.problems(tier=2)
    click_cell(writer, "Jobs", "Shop manager", "Name")
    writer.click_problem(code)
    assert QApplication.focusWidget().text() == "skill >= 150"
    writer.fill("Requires", "energy >= 10")
    assert writer.problems(tier=2) == []
    assert writer.proof().startswith("Observed in 200 games")

    writer.press("F5")
    plan(writer, "Work", MOST)
    writer.tab("Jobs")
    plan(writer, "Apply: Baker, $72.50")
    end_week(writer)
    assert "Hired: Baker" in report(writer) and (state(writer).week, state(writer).job) == (2, "baker")

    writer.press("Ctrl+5")
    writer.click("Games")
    writer.press("Ctrl+A")
    writer.type("20")
    writer.press("F9")
    assert writer.find("What was played").text().startswith("20 games. Observed, not proved")
    (outcome,) = writer.workspace.balance.outcomes
    assert {"Won so far", "Mean money in hand", "Mean: Food"} <= outcome.charts.keys()
    won = outcome.charts["Won so far"].lines[-1].values[-1]
    assert won > 0 and writer.rows("How the games ended")[0].endswith(f"| {won:.0%}")
    writer.click_row("How the games ended", "Won", 4)
    writer.press("Return")
    assert state(writer).outcome.is_won and "Goal-seeking" in writer.find("About this game").text()

    writer.press("Ctrl+2")
    click_cell(writer, "Jobs", "Baker", "Advertised")
    writer.type("0\n")
    writer.press("Ctrl+5")
    assert "has changed" in writer.find("What was played").text()
    writer.press("F9")
    writer.click_row("Never seen", "Job “Baker”")
    assert writer.find("Name").text() == "Baker" and cells(writer, "Jobs", "Wage")[0] == "$72.50"
    writer.will_answer("Save", "town", writer.folder)
    writer.press("Ctrl+S")
    assert open_project(writer.folder / "town").content[JOBS]["baker"].wage == 7250
