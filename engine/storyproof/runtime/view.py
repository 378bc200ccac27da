"""The projection: all that a player may see of a game, and nothing else."""

from dataclasses import dataclass, replace
from typing import Literal

from storyproof.model.records import Scalar


@dataclass(frozen=True)
class Command:
    """Something for the host game to do, such as `give_item("rope", 2)`."""

    name: str
    args: tuple[Scalar, ...] = ()


@dataclass(frozen=True)
class Paragraph:
    """One with no text is there only for its commands or tags."""

    text: str
    speaker: str | None = None
    # The line's key in the string table.
    id: str = ""
    # Each is a name, or a name and a value, as in `music:organ`.
    tags: tuple[str, ...] = ()
    # To be carried out before the text is shown.
    commands: tuple[Command, ...] = ()


@dataclass(frozen=True)
class Scene:
    paragraphs: tuple[Paragraph, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs if paragraph.text)

    def without_commands(self) -> "Scene":
        """For showing it again, since a command is to be carried out only once."""
        kept = (paragraph for paragraph in self.paragraphs if paragraph.text or paragraph.tags)
        return Scene(tuple(replace(paragraph, commands=()) for paragraph in kept))


@dataclass(frozen=True)
class Offer:
    """An action that is shown. One with a `reason` is disabled."""

    id: str
    label: str
    reason: str | None = None

    @property
    def enabled(self) -> bool:
        return self.reason is None


@dataclass(frozen=True)
class Stat:
    name: str
    label: str
    value: Scalar | tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Award:
    id: str
    name: str
    description: str


@dataclass(frozen=True)
class Ending:
    id: str
    outcome: Literal["win", "loss", "neutral"]


@dataclass(frozen=True)
class Prompt:
    """A question that the player answers by typing, with the action `Action(id, {"answer": ...})`."""

    id: str
    text: str
    type: Literal["text", "number"]
    # The range of a number, or of a text's length.
    min: int
    max: int


@dataclass(frozen=True)
class View:
    # The scenes that the last step went through without stopping, in order.
    passed: tuple[Scene, ...]
    scene: Scene
    choices: tuple[Offer, ...]
    stats: tuple[Stat, ...]
    achievements: tuple[Award, ...]
    ending: Ending | None
    # While there is one, there are no choices.
    prompt: Prompt | None = None

    @property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        """Those of the passed scenes and of the current one, in order."""
        return tuple(paragraph for scene in (*self.passed, self.scene) for paragraph in scene.paragraphs)

    def without_commands(self) -> "View":
        if not any(paragraph.commands for paragraph in self.paragraphs):
            return self
        passed = (scene.without_commands() for scene in self.passed)
        kept = tuple(scene for scene in passed if scene.paragraphs)
        return replace(self, passed=kept, scene=self.scene.without_commands())
