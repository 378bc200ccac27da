"""The commands that playtest a world."""

from storyproof.kinds.world.schema import PLACEMENTS, ZONES, is_adventure
from storyproof_studio.kinds.world.session import SPEEDS
from storyproof_studio.kinds.world.workspace import WorldWorkspace
from storyproof_studio.playtests.save_dialog import save_as_playtest
from storyproof_studio.shell.command import Command


def running_commands(workspace: WorldWorkspace) -> list[Command]:
    world = workspace.document.playtest

    def has_run() -> bool:
        return world.frame is not None

    def has_clock() -> bool:
        return has_run() and not world.is_adventure

    def run_or_pause() -> None:
        if (frame := world.frame) and not frame.outcome:
            if frame.adventure:
                world.began.emit()
            world.set_running(not world.is_running)
        elif frame:
            world.restart()
            workspace.document.notified.emit("That game was over, so this one starts from the beginning.")
        else:
            world.start()

    def play_from_here() -> None:
        """Starts at the tile under the pointer, or else at the selected object or zone."""
        canvas, picked = workspace.map.canvas, workspace.selection.record
        placed = workspace.document.content[PLACEMENTS].get(canvas.picked_object or "")
        tile = (
            canvas.tile
            if canvas.tile and canvas.scene.ground.has(*canvas.tile)
            else placed and (placed.x, placed.y)
        )
        if tile:
            world.start(at=f"{tile[0]},{tile[1]}")
        elif picked and picked.table == ZONES.name:
            world.start(at=picked.key)
        else:
            workspace.document.notified.emit(
                "Point at a tile, or pick a zone or an object, to play from there."
            )

    def change_speed(by: int) -> None:
        world.set_speed(SPEEDS[min(max(SPEEDS.index(world.speed) + by, 0), len(SPEEDS) - 1)])

    return [
        Command("run", "&Run", run_or_pause, ("F5",), "play"),
        Command("rerun", "Start a&gain", world.restart, ("Ctrl+F5",), "restart"),
        Command(
            "run_from",
            "Play from &here",
            play_from_here,
            ("F6",),
            "map-marker-outline",
            lambda: is_adventure(workspace.document.content),
        ),
        Command("tick", "Step one &tick", world.step, ("F8",), "step-forward", has_run),
        Command("faster", "&Faster", lambda: change_speed(1), ("Ctrl+.",), needs=has_clock),
        Command("slower", "S&lower", lambda: change_speed(-1), ("Ctrl+,",), needs=has_clock),
        Command("end_run", "&Stop", world.stop, ("Shift+F5",), "stop"),
        Command(
            "new_script", "&New script…", lambda: workspace.script_panel().new(), icon="script-text-outline"
        ),
        Command(
            "run_script", "Run or stop the s&cript", lambda: workspace.script_panel().run_or_stop(), ("F7",)
        ),
        Command(
            "save_world_run",
            "Sa&ve as a playtest…",
            lambda: _save_run(workspace),
            icon="bookmark-plus-outline",
            needs=has_run,
        ),
    ]


def _save_run(workspace: WorldWorkspace) -> None:
    document, world = workspace.document, workspace.document.playtest
    world.set_running(False)
    assert world.frame and world.frame.playthrough
    frame, content = world.frame, world.played_on
    usual = (
        {"win": "A win", "loss": "A loss"}[frame.outcome.result] if frame.outcome else f"To tick {frame.tick}"
    )
    if save_as_playtest(workspace.editors, document, usual, content, world.frame.playthrough):
        workspace.show_panel("Saved playtests")


MENU = (
    "run",
    "rerun",
    "run_from",
    "tick",
    "faster",
    "slower",
    "end_run",
    None,
    "new_script",
    "run_script",
    "save_world_run",
)
