"""The command that lists the format plugins."""

from typing import get_args

import click

from storyproof.cli.console import FAILED, json_option, print_json, say
from storyproof.formats.discovery import Ability, installed


@click.command()
@json_option
def formats(as_json: bool) -> int:
    """List the formats that can be read and written, and fail if a plugin has a problem."""
    found = installed()
    can = {
        plugin.name: [name for name in get_args(Ability) if plugin in found.able_to(name)]
        for plugin in found.formats
    }
    if as_json:
        rows = [
            {
                "name": plugin.name,
                "title": plugin.title,
                "extensions": plugin.extensions,
                "can": can[plugin.name],
            }
            for plugin in found.formats
        ]
        print_json({"formats": rows, "failures": found.failures})
    else:
        width = max(map(len, can), default=0)
        for plugin in found.formats:
            abilities = ", ".join(can[plugin.name]).replace("_", " ")
            say(f"{plugin.name:{width}}  {plugin.title} ({', '.join(plugin.extensions)}): {abilities}")
    return FAILED if found.failures else 0


COMMANDS = (formats,)
