"""Twee 3: passages one after another, each under a `:: Name [tags] {metadata}` line."""

import json
import re
from pathlib import PurePath
from typing import Any

from storyproof.base.wording import quoted
from storyproof.formats import FileError
from storyproof_plugins.twine.story_file import Passage, StoryFile, position_from

_HEADER = re.compile(r"^::(.*)$", re.MULTILINE)
_PARTS = re.compile(r"((?:\\.?|[^\\\[{])*+)(?:\[((?:\\.?|[^\\\]])*+)\])?\s*(.*)")
# Twee 2 put the position in angle brackets.
_OLD_POSITION = re.compile(r"<(-?[\d.]+,-?[\d.]+)>\s*$")
_OPEN_LINK = re.compile(r"\[\[\w[^\[\]`}\"]*$")
_OPEN_MARKUP = re.compile(
    r"\[\[(?!.*\]\])|<<(?!.*>>)[\w/=-]|<%(?!.*%>)|<[a-z]+ [\w-]+=(?!.*>)|\([\w-]+:(?!.*\))"
)


def read_twee(text: str, name: str) -> StoryFile:
    headers = list(_HEADER.finditer(text))
    if not headers:
        raise FileError(f"{name}: this is not a Twee story, as no line starts a passage with “::”.")
    tale = StoryFile(PurePath(name).stem)
    if preamble := text[: headers[0].start()].strip():
        tale.oddities.append(("", f"Text before the first passage is left out: {quoted(preamble)}"))

    def refusal(at: int, cause: str) -> FileError:
        return FileError(f"{name}, line {text.count(chr(10), 0, at) + 1}: {cause}.")

    for header, end in zip(headers, [*(match.start() for match in headers[1:]), len(text)], strict=True):
        body = re.sub(r"(?m)^\\(?=\\*::)", "", text[header.end() : end]).strip("\n").rstrip()
        passage, is_whole = _passage(header[1], body)
        if header is headers[-1] and not body and (not is_whole or header.end() == len(text)):
            raise refusal(header.start(), "the file is cut off in the heading of a passage")
        if not passage.name:
            raise refusal(header.start(), "this passage has no name")
        if not is_whole:
            tale.oddities.append((passage.name, f"Part of its heading cannot be read: {quoted(header[0])}"))
        if passage.name == "StoryTitle":
            tale.title = body.strip() or tale.title
        elif passage.name != "StoryData":
            tale.passages.append(passage)
        elif (data := _json_object(body)) is not None:
            tale.story_format = str(data.get("format") or "")
            tale.start = str(data["start"]) if data.get("start") else None
        elif header is headers[-1] and not body.endswith("}"):
            raise refusal(len(text), "the file is cut off in the middle of StoryData")
        else:
            tale.oddities.append((passage.name, "It is not valid JSON, so the start and format are guessed."))
    is_prose = not {"script", "stylesheet"} & set(passage.tags)
    # An editor adds a line break to a file that was cut off.
    is_link_open = _OPEN_LINK.search(text.rstrip().rpartition("\n")[2][-2000:])
    if is_prose and (is_link_open or _OPEN_MARKUP.search(text[text.rfind("\n") + 1 :][-2000:])):
        raise refusal(
            len(text.rstrip()),
            f"the file is cut off in the middle of a link or macro of {quoted(passage.name)}",
        )
    if tale.start and tale.start.strip() not in {passage.name.strip() for passage in tale.passages}:
        raise FileError(
            f"{name}: the story starts at {quoted(tale.start)}, which is not in the file. "
            "The file is cut off, or is one of several parts."
        )
    return tale


def _passage(header: str, body: str) -> tuple[Passage, bool]:
    """Returns the passage, and whether its whole heading could be read."""
    old = _OLD_POSITION.search(header)
    parts = _PARTS.match(header[: old.start()] if old else header)
    assert parts
    name, tags, rest = parts[1].strip(), parts[2] or "", parts[3].strip()
    if (len(name) - len(name.rstrip("\\"))) % 2:
        name += " "
    metadata = _json_object(rest) if rest else {}
    position = position_from(old[1] if old else (metadata or {}).get("position"))
    return Passage(_unescaped(name), body, tuple(_unescaped(tags).split()), position), metadata is not None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def write_passage(passage: Passage) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\\[\]{}]", r"\\\g<0>", text)

    heading = [f":: {escaped(passage.name)}"]
    if passage.tags:
        heading.append(f"[{escaped(' '.join(passage.tags))}]")
    if passage.position:
        position = ",".join(f"{round(axis, 1):.12g}" for axis in passage.position)
        heading.append(json.dumps({"position": position, "size": "100,100"}, separators=(",", ":")))
    return f"{' '.join(heading)}\n{passage.text}\n"
