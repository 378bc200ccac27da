"""The projection: all that a player may see of a game, and nothing else."""

from dataclasses import dataclass
from typing import Literal

from storyproof.model.records import Scalar


@dataclass(frozen=True)
class Paragraph:
    text: str
    speaker: str | None = None


@dataclass(frozen=True)
class Scene:
    paragraphs: tuple[Paragraph, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(paragraph.text for paragraph in self.paragraphs)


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
    value: Scalar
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
class View:
    # The scenes that the last step went through without stopping, in order.
    passed: tuple[Scene, ...]
    scene: Scene
    choices: tuple[Offer, ...]
    stats: tuple[Stat, ...]
    achievements: tuple[Award, ...]
    ending: Ending | None
