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
        each.name: [name for name in get_args(Ability) if each in found.able_to(name)]
        for each in found.formats
    }
    if as_json:
        rows = [
            {"name": each.name, "title": each.title, "extensions": each.extensions, "can": can[each.name]}
            for each in found.formats
        ]
        print_json({"formats": rows, "failures": found.failures})
    else:
        width = max(map(len, can), default=0)
        for each in found.formats:
            abilities = ", ".join(can[each.name]).replace("_", " ")
            say(f"{each.name:{width}}  {each.title} ({', '.join(each.extensions)}): {abilities}")
    return FAILED if found.failures else 0


COMMANDS = (formats,)
