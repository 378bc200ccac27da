"""`playtests/NAME.json`: saved runs."""

import json
from pathlib import Path

from storyproof.core.errors import FileError
from storyproof.core.jsontext import dump_json
from storyproof.core.playthrough import PLAYTHROUGH_FORMAT, Playtest, playthrough_json, read_playthroughs
from storyproof.project.files import explained, read_bytes


def playtest_files(folder: Path) -> list[Path]:
    with explained(folder, "cannot be read"):
        files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.suffix in (".json", ".jsonl") and not file.name.startswith(".")]


def read_playtest(file: Path) -> Playtest:
    """One that cannot be read does not keep its project from opening."""
    try:
        return Playtest(tuple(each for _, each in read_playthroughs(read_bytes(file), str(file))))
    except FileError as error:
        return Playtest((), str(error))


def write_playtest(playtest: Playtest) -> bytes:
    values = [
        {"formatVersion": PLAYTHROUGH_FORMAT, **playthrough_json(each)} for each in playtest.playthroughs
    ]
    return (
        dump_json(values[0])
        if len(values) == 1
        else "".join(f"{json.dumps(each)}\n" for each in values).encode()
    )
