"""What the tools answer. These are their output schemas, so a field that is not here cannot get out."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _encodable(value: object) -> object:
    """Half a surrogate pair, which a JSON file can hold, has no UTF-8."""
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_encodable)]


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Pack(Answer):
    id: Text
    name: Text
    locale: Text


class Campaign(Answer):
    id: Text
    title: Text
    description: Text
    content_notice: Text
    kind: Text
    version: Text
    locale: Text
    packs: list[Pack]


class Stored(Answer):
    id: Text
    campaign: Text
    version: Text
    packs: list[Text]
    name: Text
    moves: int
    ended: bool
    replayable: bool = Field(description="False once it has been carried over from another version.")


class Campaigns(Answer):
    campaigns: list[Campaign]
    games: list[Stored] = Field(description="The latest unfinished games, for continue_game.")
    saves: list[Stored] = Field(description="The latest saves, for load_game.")


class Command(Answer):
    name: Text
    args: list[bool | int | Text]


class Paragraph(Answer):
    text: Text = Field(description="Empty if the paragraph is there only for its tags or commands.")
    speaker: Text | None
    id: Text
    tags: list[Text]
    commands: list[Command] = Field(
        description="Cues for a game that hosts the story. A player ignores them."
    )


class Prompt(Answer):
    id: Text
    text: Text
    type: Literal["text", "number"]
    min: int = Field(description="The lowest number, or the fewest characters of a text.")
    max: int


class Scene(Answer):
    text: Text
    paragraphs: list[Paragraph]


class Choice(Answer):
    id: Text
    label: Text
    enabled: bool
    reason: Text | None = Field(description="Why it cannot be taken now.")


class Option(Answer):
    value: int | Text
    label: Text


class Param(Answer):
    name: Text
    hint: Text
    options: list[Option] = Field(description="With none, the param is a whole number.")
    optional: bool


class Action(Answer):
    id: Text
    params: list[Param]


class Stat(Answer):
    name: Text
    label: Text
    value: bool | int | Text | list[Text]
    text: Text


class Award(Answer):
    id: Text
    name: Text
    description: Text


class Ending(Answer):
    id: Text
    outcome: Literal["win", "loss", "neutral"]


class Sight(Answer):
    game_id: Text
    passed: list[Scene] = Field(description="What the last move went through, to be read before the scene.")
    scene: Scene
    choices: list[Choice]
    prompt: Prompt | None = Field(description="A question. Give `choose` its id and an `answer`.")
    ending: Ending | None


class State(Sight):
    stats: list[Stat]
    achievements: list[Award]
    actions: list[Action] = Field(description="Further moves, which `choose` takes with params.")


class Turn(State):
    game: Stored
    notice: Text = Field(description="What had to be done to go on with it, if anything.")
    unlocked: list[Award] = Field(description="The achievements that this move earned.")


class Saved(Answer):
    save_id: Text
    save: Stored
