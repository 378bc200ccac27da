"""The map editor's commands."""

from collections.abc import Callable

from storyproof_studio.shell.command import Command
from storyproof_studio.shell.worldspace import WorldSpace


def map_commands(space: Callable[[], WorldSpace]) -> list[Command]:
    return [Command("map", "&Map", lambda: space().show_view("map"), ("Ctrl+1",), "map-outline")]


MENU: tuple[str | None, ...] = ()
