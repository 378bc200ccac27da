"""Where a game stands, as it is stored. A game under way and a save are the same document."""

import json
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field, ValidationError

from storyproof.base.errors import SaveError
from storyproof.games.info import GameInfo
from storyproof.model.record_json import write_record
from storyproof.model.records import Many, Record
from storyproof.runtime.view import Paragraph, Scene

SAVE_FORMAT = 1


class Told(Record):
    text: str
    speaker: str | None = None


class Passed(Record):
    paragraphs: Many[Told]


class Save(Record):
    """All but the kind's own snapshot, which is stored beside it so that a list need not read it."""

    format_version: int = SAVE_FORMAT
    name: str = ""
    campaign: str
    title: str
    version: str
    packs: Many[str]
    # Those of the packs that make it another game.
    reskins: Many[str]
    # A hash of the campaign's records under its packs. Its texts are no part of it.
    records: str
    seed: str
    moves: Annotated[int, Field(ge=0)]
    ended: bool
    replayable: bool
    # The words of the scenes that the last move went through, for releases that know nothing of pages.
    passed: Many[Passed]
    changed: Annotated[float, Field(ge=0, le=2**34)]

    def info(self, game_id: str, notice: str = "") -> GameInfo:
        return GameInfo(
            game_id,
            self.campaign,
            self.title,
            self.version,
            self.packs,
            self.name,
            self.moves,
            self.ended,
            self.replayable,
            datetime.fromtimestamp(self.changed, UTC),
            notice,
        )

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return tuple(
            Scene(tuple(Paragraph(told.text, told.speaker) for told in scene.paragraphs))
            for scene in self.passed
        )


def stored_scenes(scenes: tuple[Scene, ...]) -> tuple[Passed, ...]:
    return tuple(
        Passed(
            paragraphs=tuple(
                Told(text=paragraph.text, speaker=paragraph.speaker)
                for paragraph in scene.paragraphs
                if paragraph.text
            )
        )
        for scene in scenes
        if scene.text
    )


def write_save(save: Save) -> str:
    return json.dumps(write_record(save))


def read_save(text: str) -> Save:
    raw = json_or_none(text)
    version = raw.get("formatVersion") if isinstance(raw, dict) else None
    if type(version) is int and version > SAVE_FORMAT:
        raise SaveError(
            "It was saved by a newer Storyproof. It is kept as it was; update Storyproof to play it."
        )
    try:
        return Save.model_validate(raw)
    except ValidationError:
        # The error itself would quote the seed.
        raise SaveError("It is damaged. It is kept as it was; load another save, or start again.") from None


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError, RecursionError):
        return None
