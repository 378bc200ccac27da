"""The commands that playtest a world."""

from collections.abc import Callable

from storyproof_studio.shell.command import Command
from storyproof_studio.shell.testing import save_as_playtest
from storyproof_studio.shell.worldspace import WorldSpace
from storyproof_studio.simulating import SPEEDS, Simulating


def running_commands(space: Callable[[], WorldSpace]) -> list[Command]:
    def world() -> Simulating:
        return space().document.simulating

    def run_or_pause() -> None:
        if (picture := world().picture) and not picture.outcome:
            world().set_running(not world().is_running)
        else:
            world().start()

    def change_speed(by: int) -> None:
        world().set_speed(SPEEDS[min(max(SPEEDS.index(world().speed) + by, 0), len(SPEEDS) - 1)])

    return [
        Command("run", "&Run", run_or_pause, ("F5",), "play"),
        Command("rerun", "Start a&gain", lambda: world().start(), ("Ctrl+F5",), "restart"),
        Command("tick", "Step one &tick", lambda: world().step(), ("F8",), "step-forward", "run"),
        Command("faster", "&Faster", lambda: change_speed(1), ("Ctrl+.",), needs="run"),
        Command("slower", "S&lower", lambda: change_speed(-1), ("Ctrl+,",), needs="run"),
        Command("end_run", "&Stop", lambda: world().stop(), ("Shift+F5",), "stop"),
        Command(
            "save_world_run",
            "Sa&ve as a playtest…",
            lambda: _save_run(space()),
            icon="bookmark-plus-outline",
            needs="run",
        ),
    ]


def _save_run(space: WorldSpace) -> None:
    document, world = space.document, space.document.simulating
    world.set_running(False)
    assert world.picture and world.picture.playthrough
    picture, content = world.picture, world.played_on
    usual = (
        {"win": "A win", "loss": "A loss"}[picture.outcome.result]
        if picture.outcome
        else f"To tick {picture.tick}"
    )
    if save_as_playtest(space.editors, document, usual, content, world.picture.playthrough):
        space.show_panel("Saved playtests")


MENU = ("run", "rerun", "tick", "faster", "slower", "end_run", None, "save_world_run")
