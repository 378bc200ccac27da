from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from storyproof.base.limits import MOST_RUNS
from storyproof.base.progress import Progress
from storyproof.base.wording import counted, quoted
from storyproof.kinds.simulation.places import describe_place, name_of
from storyproof.kinds.simulation.playtest.balance import compare, ending_names
from storyproof.kinds.simulation.playtest.bots import STYLES
from storyproof.kinds.simulation.schema import NEEDS
from storyproof.kinds.simulation.tasks import measure_balance
from storyproof.model.content import Place
from storyproof.packs.schema import PACKS, is_pack_table
from storyproof.packs.stack import apply_packs
from storyproof.workers.client import Worker
from storyproof_studio.document.document import Change
from storyproof_studio.kinds.simulation.balance.outcome import BotResults, OutcomeView, figures_table
from storyproof_studio.kinds.simulation.document import SimulationDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    EmptyState,
    boxed,
    button,
    column,
    label,
    named,
    row,
    rule,
    scrolling,
)

_INVITATION = (
    "Let bots of four styles play many games, to see who wins, where money goes and what nobody comes to.\n"
    "Pick a pack to compare, and both are played with the same seeds."
)
_SOURCE = "The source"
_FIGURES = {"won": "Won", "weeks": "Weeks lasted", "worth": "Mean net worth"}


class BalancePanel(QWidget):
    def __init__(self, document: SimulationDocument) -> None:
        super().__init__()
        self._document = document
        self.outcomes: list[OutcomeView] = []
        self._runs = named(
            QSpinBox(minimum=len(STYLES), maximum=MOST_RUNS, value=400, singleStep=100), "Games"
        )
        self._runs.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._seed = named(QLineEdit("1"), "The bots' seed")
        self._seed.setMaximumWidth(64)
        self._first, self._second = named(QComboBox(), "Game to play"), named(QComboBox(), "Compare with")
        for combo in (self._first, self._second):
            combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            combo.setMinimumContentsLength(16)
        self.summary = named(label(role="muted"), "What was played")
        tools = row(
            button("Run the bots", self.play, "robot-outline", primary=True),
            self._runs,
            label("games of", "muted", wrap=False),
            self._first,
            label("beside", "muted", wrap=False),
            self._second,
            label("seed", "muted", wrap=False),
            self._seed,
            self.summary,
            margin=theme.GAP,
        )
        tools.setStretchFactor(self.summary, 1)
        self._page = scrolling(EmptyState("chart-line", _INVITATION))
        self.setLayout(column(tools, rule(), self._page, spacing=0))
        document.changed.connect(self._document_changed)
        self._list_packs()

    def showEvent(self, event: QShowEvent) -> None:
        self._list_packs()

    def _list_packs(self) -> None:
        packs = {"": _SOURCE} | {
            key: pack.name for key, pack in sorted(self._document.content[PACKS].items())
        }
        for combo, options in ((self._first, packs), (self._second, {None: "Nothing"} | packs)):
            picked = combo.currentData()
            combo.clear()
            for key, name in options.items():
                combo.addItem(name, key)
            combo.setCurrentIndex(list(options).index(picked) if picked in options else 0)

    def play(self) -> None:
        self._document.commit_requested.emit()
        content, runs, seed = self._document.content, self._runs.value(), self._seed.text()
        combos = (box for box in (self._first, self._second) if box.currentData() is not None)
        games = {combo.currentData(): combo.currentText() for combo in combos}

        def work(worker: Worker, progress: Progress) -> list[BotResults]:
            def tell(at: int, name: str, _doing: str, share: float) -> None:
                progress(f"Playing {quoted(name)}", (at + share) / len(games))

            found = []
            for at, (pack_id, name) in enumerate(games.items()):
                packs = [pack_id] * bool(pack_id)
                balance = worker.watch(content, measure_balance(runs, seed, packs), partial(tell, at, name))
                found.append(BotResults(name, pack_id, apply_packs(content, packs), balance))
            return found

        if played := self._document.work(self, "The bots are playing", work):
            self._show(played)

    def _show(self, played: list[BotResults]) -> None:
        self.outcomes = [OutcomeView(results, 4 // len(played)) for results in played]
        sides = row(*self.outcomes, spacing=2 * theme.WIDE)
        for outcome in self.outcomes:
            sides.setStretchFactor(outcome, 1)
            outcome.game_wanted.connect(partial(self._open_game, outcome.played))
            outcome.place_wanted.connect(partial(self._reveal, outcome.played))
        contrast = [_contrast(*played)] if len(played) == 2 else []
        self._page.setWidget(boxed(column(*contrast, sides, margin=theme.PAD, spacing=theme.WIDE)))
        games = counted(played[0].balance.total.runs, "game") + " of each" * len(contrast)
        self.summary.setText(f"{games}. Observed, not proved: a person may do better.")

    def _open_game(self, played: BotResults, style: str, ending: str) -> None:
        document = self._document
        game = document.work(
            self, "Finding the game", lambda *_: played.balance.example(played.content, style, ending)
        )
        if game:
            remark = f"A bot's game. {STYLES[style]}: {ending_names(played.content)[ending]}."
            document.playtest.load(game, remark, pack_id=played.pack_id)

    def _reveal(self, played: BotResults, place: Place) -> None:
        if self._document.content.at(place.entry) == played.content.at(place.entry) or (
            not played.pack_id and self._document.content.at(place.entry)
        ):
            self._document.selection.reveal(place)
        else:
            where = "is in the pack, under Translate ▸ Change its records" if played.pack_id else "is gone"
            self._document.notified.emit(f"{describe_place(played.content, place.entry)} {where}.")

    def _document_changed(self, change: Change) -> None:
        if change.patch.within(PACKS):
            self._list_packs()
        has_pack = any(outcome.played.pack_id for outcome in self.outcomes)
        is_pack_changed = has_pack and any(is_pack_table(entry.table) for entry in change.patch.entries)
        if self.outcomes and (change.is_mechanical or is_pack_changed):
            self.summary.setText("The simulation has changed since these games. Run the bots again.")


def _contrast(first: BotResults, second: BotResults) -> QWidget:
    """Each figure of each style, as `first → second`."""
    rows: dict[str, list[str]] = {}
    for _, figure, *values in compare(first.balance, second.balance):
        title = (
            _FIGURES.get(figure) or f"Mean: {name_of(first.content, NEEDS.name, figure.removeprefix('var.'))}"
        )
        words = (
            game.spell_sum(value) if figure == "worth" else format(value, ".0%" if figure == "won" else ".0f")
            for game, value in zip((first, second), values, strict=True)
        )
        rows.setdefault(figure, [title]).append(" → ".join(words))
    table = figures_table("The two compared", list(first.balance.styles), len(rows))
    for cells in rows.values():
        table.add_row(cells)
    return boxed(column(label(f"{first.name} → {second.name}", font=theme.ui_font(1.25, bold=True)), table))
