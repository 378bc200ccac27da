"""A simulation's own commands."""

from collections.abc import Callable

from storyproof.kinds.simulation.actions import END_WEEK, REPEAT
from storyproof_studio.kinds.simulation.workspace import SimulationWorkspace
from storyproof_studio.playtests.save_dialog import save_as_playtest
from storyproof_studio.shell.command import Command


def simulation_commands(workspace: SimulationWorkspace) -> list[Command]:
    session = workspace.document.playtest

    def is_playing() -> bool:
        return workspace.view == "playtest" and session.live_run is not None

    def play() -> None:
        """Continues a game that is under way, so that the tester does not lose it."""
        if (run := session.run) and not run.state.ended:
            workspace.show_view("playtest")
        else:
            session.start()

    def run_bots() -> None:
        workspace.show_view("balance")
        workspace.balance.play()

    def save() -> None:
        run = session.weeks
        assert run
        state = run.state.inner
        usual = ("A win" if state.outcome.is_won else "A loss") if state.outcome else f"To week {state.week}"
        content = session.content
        if save_as_playtest(
            workspace.editors, workspace.document, usual, content, run.as_playthrough(content)
        ):
            workspace.show_panel("Saved playtests")

    def in_game(name: str, title: str, run: Callable[[], object], *keys: str, icon: str = "") -> Command:
        return Command(name, title, run, keys, icon, is_playing)

    return [
        Command(
            "playtest", "&Playtest", lambda: workspace.show_view("playtest"), ("Ctrl+1",), "calendar-week"
        ),
        Command("balance", "&Balance", lambda: workspace.show_view("balance"), ("Ctrl+5",), "chart-line"),
        Command("play", "&Play", play, ("F5",), "play"),
        Command("play_again", "Start a&gain", session.start_again, ("Ctrl+F5",), "restart"),
        Command(
            "play_from",
            "Start from any &week…",
            lambda: workspace.playtest.choose_start(),
            ("F6",),
            "calendar-start",
        ),
        in_game(
            "end_week",
            "&End the week",
            lambda: workspace.playtest.act(END_WEEK),
            "Ctrl+Return",
            "Ctrl+Enter",
        ),
        in_game(
            "repeat_plan", "Plan the same as &last week", lambda: workspace.playtest.act(REPEAT), "Ctrl+R"
        ),
        in_game(
            "set_values",
            "Set val&ues…",
            lambda: workspace.playtest.set_values(),
            "F12",
            icon="tune-variant",
        ),
        in_game("action_back", "Step &back", lambda: session.step(-1), "F7", icon="step-backward"),
        in_game("action_on", "Step &forward", lambda: session.step(1), "F8", icon="step-forward"),
        in_game("week_back", "Bac&k a week", lambda: session.step_week(-1), "Shift+F7"),
        in_game("week_on", "Forwar&d a week", lambda: session.step_week(1), "Shift+F8"),
        Command("stop", "&Stop", session.stop, ("Shift+F5",), "stop"),
        Command(
            "save_run",
            "Sa&ve as a playtest…",
            save,
            icon="bookmark-plus-outline",
            needs=lambda: session.live_run,
        ),
        Command("bots", "Run the b&ots", run_bots, ("F9",), "robot-outline"),
    ]


MENU = (
    *("play", "play_again", "play_from", "stop", None),
    *("end_week", "repeat_plan", "set_values", None),
    *("action_back", "action_on", "week_back", "week_on", None),
    *("save_run", "bots"),
)
