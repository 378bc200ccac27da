"""What the terminal shows. All of it is built as `Text`, so a writer's words are never read as markup."""

import contextlib
import io
import sys
from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from storyproof.cli.console import plain
from storyproof.play.cues import answer_hint, cues_of
from storyproof.runtime.action_forms import Form, Param
from storyproof.runtime.view import Award, Offer, Scene, Stat, View
from storyproof.text.emphasis import emphasis_runs

_WIDEST = 88
_MOST_OPTIONS = 40
_ACCENT = "bold cyan"
_OUTCOMES = {"win": "bold green", "loss": "bold red", "neutral": "bold"}


def words(text: str, style: str = "") -> Text:
    return Text(plain(text.replace("\r\n", "\n")), style)


def prose(text: str, style: str = "") -> Text:
    shown = Text(style=style)
    for run in emphasis_runs(text):
        shown.append(words(text[run.start : run.end], f"{'bold ' * run.bold}{'italic' * run.italic}".strip()))
    return shown


class Screen:
    def __init__(self) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False)
        self.is_interactive = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        # The engine's own words, in the game's language.
        self.words: Mapping[str, str] = {}
        self.shows_cues = False
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace", newline=None)
        if self.is_interactive:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` editing and a history)

    def ask(self) -> str | None:
        """Gives None at the end of input."""
        if self.is_interactive:
            self.line()
        try:
            typed = input("> " if self.is_interactive else "").strip().lstrip("\ufeff") if sys.stdin else None
        except EOFError:
            return None
        if typed and not self.is_interactive:
            self.line()
            self.line(words(f"> {typed}", "dim"))
        return typed

    def line(self, *parts: Text | str) -> None:
        text = Text.assemble(*(words(part) if isinstance(part, str) else part for part in parts))
        # A program that reads a pipe wants each paragraph whole.
        self._console.print(text, width=self._width, soft_wrap=not self._console.is_terminal)

    def note(self, text: str, style: str = "dim") -> None:
        self.line(words(text, style))

    def rows(self, rows: Iterable[tuple[Text, Text]]) -> None:
        grid = Table.grid(padding=(0, 1), pad_edge=True)
        grid.add_column(no_wrap=True, max_width=self._width // 2)
        grid.add_column(overflow="fold")
        for left, right in rows:
            if self._console.is_terminal:
                grid.add_row(left, right)
            else:
                self.line(" ", left, " ", right)
        if grid.row_count:
            self._console.print(grid, width=self._width)

    def view(self, view: View, unlocked: Sequence[Award] = ()) -> None:
        for scene in (*view.passed, view.scene):
            self._scene(scene)
        for award in unlocked:
            self.line()
            self.line(words(f"★ {self.words['achievement']}: ", "bold yellow"), _award(award))
        if view.stats:
            self.line()
            self.note(" · ".join(f"{stat.label}: {self._value(stat)}" for stat in view.stats))
        self.line()
        if view.ending:
            self.note(f"— {self.words['the_end']} —", _OUTCOMES[view.ending.outcome])
        if view.prompt:
            self.line(prose(view.prompt.text, _ACCENT))
            self.note(f"{answer_hint(view.prompt)} A command needs a slash here, as in “/help”.")
        self.rows(_choice(number, offer) for number, offer in enumerate(view.choices, 1))

    def stats(self, stats: Sequence[Stat]) -> None:
        self.rows((words(f"{stat.label}:", "bold"), words(self._value(stat))) for stat in stats)
        if not stats:
            self.note("This game shows no stats.")

    def awards(self, heading: str, awards: Sequence[Award]) -> None:
        if awards:
            self.note(heading)
            self.rows((words("★", "yellow"), _award(award)) for award in awards)

    def forms(self, forms: Sequence[Form]) -> None:
        """Each parameter is explained only in the first form that has it."""
        explained: set[Param] = set()
        for form in forms:
            names = (
                f"[{param.name.upper()}]" if param.optional else param.name.upper() for param in form.params
            )
            self.line(words(form.id, _ACCENT), " ", " ".join(names))
            for param in (param for param in form.params if param not in explained):
                explained.add(param)
                options = [f"{option.value} ({option.label})" for option in param.options]
                more = [f"{len(options) - _MOST_OPTIONS:,} more"] if len(options) > _MOST_OPTIONS else []
                hint = "; ".join(options[:_MOST_OPTIONS] + more) or param.hint
                self.rows([(words(f"  {param.name.upper()}", "dim"), words(hint))])

    @property
    def _width(self) -> int:
        return min(self._console.width, _WIDEST)

    def _scene(self, scene: Scene) -> None:
        for paragraph in scene.paragraphs:
            cues = f"{paragraph.id} {cues_of(paragraph)}".strip() if self.shows_cues else ""
            if paragraph.text or cues:
                self.line()
            if cues:
                self.note(f"[{cues}]")
            if paragraph.text:
                speaker = words(f"{paragraph.speaker}: " if paragraph.speaker else "", "bold magenta")
                self.line(speaker, prose(paragraph.text))

    def _value(self, stat: Stat) -> str:
        is_bare_flag = type(stat.value) is bool and stat.text in ("true", "false")
        return self.words["yes" if stat.value else "no"] if is_bare_flag else stat.text


def _award(award: Award) -> Text:
    return Text.assemble(
        prose(award.name, "bold"), " — " if award.description else "", prose(award.description)
    )


def _choice(number: int, offer: Offer) -> tuple[Text, Text]:
    if offer.reason is None:
        return Text(f"{number:2}.", _ACCENT), prose(offer.label)
    return Text(f"{number:2}.", "dim"), Text.assemble(
        prose(offer.label), " (✗ ", prose(offer.reason), ")", style="dim"
    )
