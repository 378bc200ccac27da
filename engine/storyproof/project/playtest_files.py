"""`playtests/NAME.json`: saved runs."""

import json
from pathlib import Path

from storyproof.base.errors import FileError
from storyproof.base.json_text import dump_json
from storyproof.project.files import read_bytes
from storyproof.runtime.playthrough import PLAYTHROUGH_FORMAT, Playtest, playthrough_json, read_playthroughs


def read_playtest(file: Path) -> Playtest:
    """One that cannot be read does not keep its project from opening."""
    try:
        return Playtest(
            tuple(playthrough for _, playthrough in read_playthroughs(read_bytes(file), str(file)))
        )
    except FileError as error:
        return Playtest((), str(error))


def write_playtest(playtest: Playtest) -> bytes:
    values = [
        {"formatVersion": PLAYTHROUGH_FORMAT, **playthrough_json(playthrough)}
        for playthrough in playtest.playthroughs
    ]
    return (
        dump_json(values[0])
        if len(values) == 1
        else "".join(f"{json.dumps(item)}\n" for item in values).encode()
    )
