"""The player's current status."""

import html

from PySide6.QtWidgets import QWidget

from storyproof.kinds.simulation.playtest.planner_view import PlannerView
from storyproof.kinds.simulation.vocabulary import ACCOUNTS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.charts import Level, Meters
from storyproof_studio.widgets.controls import STRETCH, column, heading, label, named
from storyproof_studio.widgets.prose import prose_html, rich_label

_SIDES = ("affinity", "trust", "respect")


def _pairs(pairs: list[tuple[str, str]]) -> str:
    cells = (
        f"<tr><td style='color: {theme.MUTED.name()}'>{html.escape(name)}&nbsp;&nbsp;</td>"
        f"<td align='right'>{html.escape(value)}</td></tr>"
        for name, value in pairs
    )
    return f"<table width='100%' cellspacing='0'>{''.join(cells)}</table>" if pairs else ""


def goals_html(desk: PlannerView) -> str:
    rows = (
        f"<tr><td style='color: {(theme.GOOD if goal.is_met else theme.FAINT).name()}'>"
        f"{'✔' if goal.is_met else '○'}&nbsp;</td><td>{html.escape(goal.name)}"
        f"<div style='color: {theme.MUTED.name()}'>{prose_html(goal.description)}</div></td></tr>"
        for goal in desk.viewer.goals()
    )
    return f"<table>{''.join(rows)}</table>" if desk.book.goals else ""


class PlayerStatus(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.money = named(label(font=theme.ui_font(1.9, bold=True)), "Money in hand")
        self.accounts, self.meters = rich_label(), Meters("Needs and attributes")
        self.meters.setToolTip("Now, and as the plan would leave it if nothing else happens.")
        self._sections = {name: (heading(name), rich_label()) for name in ("Goals", "People", "So far")}
        sections = (column(*section, spacing=2) for section in self._sections.values())
        top = column(self.money, self.accounts, spacing=0)
        self.setLayout(column(top, self.meters, *sections, STRETCH, margin=theme.PAD, spacing=theme.PAD))

    def show_desk(self, desk: PlannerView) -> None:
        book, teller, values = desk.book, desk.teller, desk.state.values
        stats = {stat.name: stat for stat in desk.viewer.stats()}
        self.money.setText(stats["money"].text)
        names = (*ACCOUNTS[1:], "job", "home")
        self.accounts.setText(
            _pairs([(stats[name].label, stats[name].text) for name in names if name in stats])
        )
        levels: list[Level] = []
        shown = [key for key in (*book.needs, *book.attributes) if key in stats]
        for key in shown:
            reading, value = book.fields[f"var.{key}"], values[f"var.{key}"]
            need = book.needs.get(key)
            color = theme.ACCENT if need is None else theme.ERROR if value < need.record.low else theme.GOOD
            levels.append((stats[key].label, value, reading.low, reading.high, color))
        self.meters.show_levels(levels, [desk.foreseen[f"var.{key}"] for key in shown])
        people = [
            (teller.name("people", key), " · ".join(side.text for side in sides))
            for key in book.people
            if (sides := [stats[name] for side in _SIDES if (name := f"{side}.{key}") in stats])
        ]
        gained = [
            (stat.label, stat.text)
            for name, stat in stats.items()
            if name in book.flags or name.startswith(("item.", "course.", "lessons."))
        ]
        gained += [(teller.name("achievements", key), "★") for key in desk.state.achievements]
        key = f"<div align='right' style='color: {theme.FAINT.name()}'>{' · '.join(_SIDES)}</div>"
        texts = goals_html(desk), _pairs(people) and key + _pairs(people), _pairs(gained)
        for (title, words), text in zip(self._sections.values(), texts, strict=True):
            words.setText(text)
            for part in (title, words):
                part.setVisible(bool(text))
