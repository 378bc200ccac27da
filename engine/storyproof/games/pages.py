"""The page that a player has before them, which no snapshot holds."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from storyproof.runtime.view import Command, Paragraph, Scene, View

_NO_SCENE = Scene(())


@dataclass(frozen=True)
class Page:
    passed: tuple[Scene, ...] = ()
    scene: Scene = _NO_SCENE


def page_of(view: View) -> Page:
    return Page(view.passed, view.scene)


def write_page(page: Page) -> str:
    return json.dumps(asdict(page))


def read_page(text: str) -> Page | None:
    """None if there is none, or if it is damaged. A game can go on without it."""
    try:
        raw = json.loads(text)
        return Page(tuple(map(_scene, raw["passed"])), _scene(raw["scene"]))
    except (KeyError, TypeError, ValueError, RecursionError):
        return None


def _scene(raw: Any) -> Scene:
    return Scene(tuple(map(_paragraph, raw["paragraphs"])))


def _paragraph(raw: Any) -> Paragraph:
    match raw:
        case {"text": str(text), "speaker": str() | None as speaker, "id": str(key), "tags": list(tags)}:
            commands = (Command(str(command["name"]), tuple(command["args"])) for command in raw["commands"])
            return Paragraph(text, speaker, key, tuple(map(str, tags)), tuple(commands))
    raise ValueError("not a paragraph")
