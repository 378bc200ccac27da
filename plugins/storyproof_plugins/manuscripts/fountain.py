"""A screenplay in Fountain 1.1. What Fountain leaves out of a printed script becomes a comment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from storyproof.formats import FileError, Loss, Manuscript, Paragraph, Source
from storyproof_plugins.decoding import Decoded
from storyproof_plugins.manuscripts.cues import (
    SCENE_LEVEL,
    SLUGLINE,
    Cue,
    is_parenthetical,
    is_transition,
    lone_cue,
    speech,
)
from storyproof_plugins.manuscripts.text import (
    draft_text,
    has_underlining,
    manuscript_of,
    one_line,
    plain,
    story_text,
    typed_runs,
)
from storyproof_plugins.markup import Run

# A boneyard, a note, or the end of a row. A note stops at an empty row, and a boneyard does not.
_ASIDE = re.compile(r"/\*(.*?)(\*/|\Z)|\[\[((?:(?!\n\n|\[\[).)*?)\]\]|\n", re.DOTALL)
_KEY = re.compile(r"([^\s:][^:]*):(.*)")
_USUAL_KEYS = {"title", "credit", "author", "authors", "source", "draft date", "date", "contact", "copyright"}
_SCENE_NUMBER = re.compile(r"#([\w.-]+)#$")
_SECTION = re.compile(r"(#+)(.*)")
_PAGE_BREAK = re.compile("={3,}")
_UNDERLINE_LOSS = "A story has no underlining, so these words and any others that had it are in italics."


@dataclass
class _Row:
    number: int
    text: str = ""
    comments: list[str] = field(default_factory=list)
    # It held a boneyard with paragraphs of its own, so it parts what is on either side.
    is_gap: bool = False


def read(source: Source) -> tuple[Manuscript, list[Loss]]:
    return read_screenplay(draft_text(source), source.name)


def read_screenplay(decoded: Decoded, name: str) -> tuple[Manuscript, list[Loss]]:
    rows = _rows(decoded.text, name)
    blocks = list(_blocks(rows))
    keys = _title_page(blocks[0]) if blocks else []
    paragraphs = []
    if keys:
        asides = (comment for row in blocks.pop(0) for comment in row.comments)
        paragraphs.append(Paragraph(comments=(*(f"{key}: {value}" for key, value in keys), *asides)))
    paragraphs += [paragraph for block in blocks for paragraph in _elements(block)]
    underlined = (row for block in blocks for row in block if has_underlining(row.text))
    losses = [Loss(f"line {row.number}", _UNDERLINE_LOSS) for row in underlined][:1]
    title = next((value for key, value in keys if key.lower() == "title"), "")
    return manuscript_of(decoded, paragraphs, title), losses


def _rows(text: str, name: str) -> list[_Row]:
    rows, position, number = [_Row(1)], 0, 1
    for found in _ASIDE.finditer(text):
        rows[-1].text += text[position : found.start()]
        if found[2] == "":
            raise FileError(
                f"{name}, line {number}: the boneyard that “/*” opens here is never closed with “*/”."
            )
        position, number = found.end(), number + found[0].count("\n")
        if found[0] == "\n":
            rows.append(_Row(number))
        elif words := (found[1] or found[3] or "").strip():
            rows[-1].comments.append(f"Cut: {words}" if found[2] else words)
            rows[-1].is_gap |= bool(found[2]) and "\n\n" in words
    rows[-1].text += text[position:]
    return rows


def _blocks(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    """The rows between empty ones. Two spaces keep an empty row inside a speech."""
    block: list[_Row] = []
    for row, below in zip(rows, [*rows[1:], _Row(0)], strict=True):
        following = below.text.strip()
        is_inside = row.text == "  " and len(block) > 1 and _cue(block[0]) and not _starts_element(following)
        if row.text.strip() or row.comments or is_inside:
            block.append(row)
        if block and not row.text.strip() and (row.is_gap or not (row.comments or is_inside)):
            yield block
            block = []
    if block:
        yield block


def _starts_element(text: str) -> bool:
    """Some editors leave spaces on every empty row, so two of them never pull in a heading or a cue."""
    return not text or bool(_scene_heading(text, True) or _cue(_Row(0, text)))


def _title_page(block: Sequence[_Row]) -> list[tuple[str, str]]:
    keys: list[tuple[str, str]] = []
    for text in (row.text for row in block if row.text.strip()):
        if key := _KEY.fullmatch(text):
            keys.append((key[1].strip(), key[2]))
        elif keys:
            keys[-1] = keys[-1][0], f"{keys[-1][1]} {text}"
        else:
            return []
    # "FADE IN:" has the form of a key too.
    is_title_page = any(key.lower() in _USUAL_KEYS for key, _ in keys)
    return [(key, _title(value)) for key, value in keys] if is_title_page else []


def _title(text: str) -> str:
    return one_line(plain(typed_runs(text)))


def _scene_heading(text: str, is_alone: bool) -> str:
    """Writers often leave out the empty row after a heading in capitals, which is then still no cue."""
    if text[:1] == "." and text[1:2].isalnum():
        return text[1:]
    return text if SLUGLINE.match(text) and (is_alone or text.isupper()) else ""


def _cue(row: _Row) -> Cue | None:
    text = row.text.strip()
    if text.startswith("@"):
        return lone_cue(_title(text[1:]))
    cue = None if text[:1] in "!~>#=" or _scene_heading(text, False) else lone_cue(_title(text))
    return cue if cue and cue.name.isupper() and not is_transition(text) else None


def _elements(block: Sequence[_Row]) -> Iterator[Paragraph]:
    """Headings and asides take one row each. What follows them is a speech or action."""
    last = max((index for index, row in enumerate(block) if row.text.strip()), default=0)
    for index, row in enumerate(block):
        text, comments = row.text.strip(), tuple(row.comments)
        if heading := _scene_heading(text, index == last):
            number = _SCENE_NUMBER.search(heading)
            comments += (f"Scene number {number[1]}",) if number else ()
            title = _title(heading[: number.start() if number else None])
            yield Paragraph(title, level=SCENE_LEVEL, comments=comments)
        elif (section := _SECTION.fullmatch(text)) and section[2].strip():
            yield Paragraph(_title(section[2]), level=min(len(section[1]), 9), comments=comments)
        elif (aside := _aside(row)) is not None:
            yield Paragraph(comments=(*filter(None, [aside]), *comments))
        elif is_transition(row.text.lstrip()) and index == last:
            yield Paragraph(comments=(text, *comments))
        else:
            yield _prose(block[index:])
            return


def _aside(row: _Row) -> str | None:
    """The words of a row that is no part of the story. A page break has none."""
    text = row.text.strip()
    if _PAGE_BREAK.fullmatch(text) or (not text and row.comments):
        return ""
    return text[1:].strip() if text[:1] == "=" or (text[:1] == ">" and text[-1] != "<") else None


def _prose(rows: Sequence[_Row]) -> Paragraph:
    cue, comments = _cue(rows[0]), list[str]()
    runs: list[Run] = []
    first: list[Run] = []
    for row in rows:
        aside, text = _aside(row), row.text.strip()
        comments += filter(None, (aside, *row.comments))
        if aside is None:
            words = _row_runs(text.removeprefix("@") if cue and row is rows[0] else text)
            joint = Run(" " if cue and is_parenthetical(text) else "\n")
            (first if row is rows[0] else runs).extend([*words, joint])
    if cue:
        return speech(cue, runs, [*first, *runs], comments)
    return Paragraph(story_text([*first, *runs]), comments=tuple(comments))


def _row_runs(text: str) -> list[Run]:
    if text.startswith("~"):
        return [Run(run.text, True, run.bold) for run in typed_runs(text[1:])]
    is_centred = text.startswith(">") and text.endswith("<")
    return typed_runs(text[1:-1].strip() if is_centred else text.removeprefix("!"))
