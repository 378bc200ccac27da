"""A designer's hands on a simulation's tables and its planner."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QTableView

from storyproof.kinds.simulation.edits.starter import starter_simulation
from storyproof.packs.edits import add_pack
from storyproof.project.folder import create_project
from storyproof_studio.kinds.simulation.playtest.offers import MORE, TITLE


def open_starter(writer, with_pack=False, with_tier_3=False):
    content = starter_simulation("Life")
    if with_pack:
        content = add_pack(content, "de", "de", "Deutsch").apply(content)
    writer.window.files.open(create_project(writer.folder / "life", content).path)
    if not with_tier_3:
        # Its bots would play after every edit, which is most of what a test would cost.
        writer.document.proving.background.close()
    writer.settle()
    return writer


def section(writer, title):
    sections = writer.find("Sections", cls=QListWidget)
    (item,) = sections.findItems(title, Qt.MatchFlag.MatchExactly)
    writer.click(sections.viewport(), sections.visualItemRect(item).center())


def column_of(writer, title, heading):
    model = writer.find(title, cls=QTableView).model()
    at = [model.headerData(each, Qt.Orientation.Horizontal) for each in range(model.columnCount())].index(
        heading
    )
    return [model.index(row, at) for row in range(model.rowCount())]


def cells(writer, title, heading):
    return [each.data() for each in column_of(writer, title, heading)]


def click_cell(writer, title, name, heading):
    grid = writer.find(title, cls=QTableView)
    index = column_of(writer, title, heading)[cells(writer, title, "Name").index(name)]
    writer.click(grid.viewport(), grid.visualRect(index).center())


def sort_by(writer, title, heading):
    header, at = (
        writer.find(title, cls=QTableView).horizontalHeader(),
        column_of(writer, title, heading)[0].column(),
    )
    spot = header.rect().center()
    spot.setX(header.sectionViewportPosition(at) + header.sectionSize(at) // 2)
    writer.click(header.viewport(), spot)


def offer(writer, title):
    table = writer.find("What can be planned")
    (item,) = table.findItems(title, Qt.MatchFlag.MatchStartsWith, TITLE)
    return item


def plan(writer, title, button=MORE):
    writer.click_row("What can be planned", offer(writer, title).text(TITLE), button)


def state(writer):
    return writer.document.playtest.run.state.inner


def end_week(writer):
    """With the last answer to anything that asks."""
    writer.click("End the week")
    while state(writer).events:
        writer.click(writer.workspace.playtest.scene.answers[-1])


def report(writer):
    return writer.find("The week's report").toPlainText().replace("\xa0", " ")
