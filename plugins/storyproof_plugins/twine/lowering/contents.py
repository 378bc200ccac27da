"""Which passages of a file are played, in which story format, and where the story starts."""

from dataclasses import replace

from storyproof.base.progress import Progress
from storyproof.base.wording import quoted
from storyproof.formats import FileError
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.parsing.scanner import STYLING
from storyproof_plugins.twine.parsing.story import Parsed, guessed_format, known_format, parse_story
from storyproof_plugins.twine.story_file import Passage, StoryFile


def parse_tale(tale: StoryFile, file: str, report: ImportReport, progress: Progress) -> Parsed:
    for report.passage, oddity in tale.oddities:
        report.say(oddity)
    if not (passages := _played(tale, report)):
        raise FileError(f"{file}: {quoted(tale.title)} has no passages to play.")
    report.passage = ""
    if (story_format := known_format(tale.story_format)) is None:
        story_format = guessed_format(passages)
        unknown = f"The story format {quoted(tale.story_format)} is not known"
        why = unknown if tale.story_format else "No story format is named"
        report.say(f"{why}, so it was read as {story_format}")
    return parse_story(passages, story_format, progress)


def _played(tale: StoryFile, report: ImportReport) -> dict[str, Passage]:
    passages: dict[str, Passage] = {}
    for passage in tale.passages:
        report.passage = name = passage.name
        if "stylesheet" in passage.tags and passage.text.strip():
            report.say(STYLING)
        if {"script", "stylesheet"} & set(passage.tags):
            continue
        while name in passages:
            name = f"{name} (copy {len(passages)})"
            report.say(
                f"Two passages have this name. Links lead to the first, and the second is {quoted(name)}"
            )
        passages[name] = replace(passage, name=name)
    return passages


def starting_passage(tale: StoryFile, parsed: Parsed, report: ImportReport) -> str:
    scenes = [passage for passage in parsed.passages if parsed.role(passage) != "startup"] or list(
        parsed.passages
    )
    wanted = tale.start or "Start"
    if named := [scene for scene in scenes if scene.strip() == wanted.strip()]:
        return wanted if wanted in named else named[0]
    start = min(
        scenes,
        key=lambda passage_name: (
            passage_name.strip().lower() != "start",
            parsed.role(passage_name) != "scene",
        ),
    )
    report.say(f"No passage is marked as the start, so the story starts at {quoted(start)}")
    return start
