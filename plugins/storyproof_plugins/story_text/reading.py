"""A `.story` file as a project's files."""

from pathlib import PurePath
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.json_text import describe_json, parse_json_text
from storyproof.base.wording import humanized
from storyproof.editing.references import referenced_keys
from storyproof.expressions.tokens import is_plain_word
from storyproof.formats import FileError, Loss, Source, Story
from storyproof.kinds.story.edits.declarations import add_character, declare_variable
from storyproof.kinds.story.edits.starter import empty_story
from storyproof.kinds.story.schema import NODES, SCOPES, STORY, VARIABLES
from storyproof.kinds.story.script.applying import apply_script
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import HEADING, ScriptLine, possible_speaker, read_statement
from storyproof.kinds.story.script.outline import TooDeep
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof_plugins.decoding import decode_plain
from storyproof_plugins.story_text.layout import DATA, VERSION, unfolded


def read_story(source: Source) -> tuple[Story, list[Loss]]:
    decoded = decode_plain(source)
    content = story_content(decoded.text, source.name)
    story = Story(
        write_campaign(content),
        write_editor_state(content),
        encoding=decoded.encoding,
        is_encoding_guessed=decoded.is_guessed,
    )
    return story, _missing_data(decoded.text.split("\n"))


def _missing_data(rows: list[str]) -> list[Loss]:
    """Only an export writes marks, and it always ends with the data."""
    if any(row.strip() == DATA for row in rows) or not any(line.mark.key for _, line in unfolded(rows)):
        return []
    message = (
        f"The file was exported, but it has no “{DATA}” part, so it may be cut off. "
        "Its variables were guessed, and its cast, achievements and chapters are missing."
    )
    return [Loss(f"line {len(rows)}", message)]


def story_content(text: str, name: str) -> Content:
    rows = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    end = next((index for index, row in enumerate(rows) if row.strip() == DATA), None)
    numbered = list(unfolded(rows[:end]))
    if not numbered:
        raise FileError(f"{name}: there is no story in it.")
    if read_statement(numbered[0][1].text, lambda _: False).sign != HEADING:
        numbered.insert(0, (1, ScriptLine(0, f"{HEADING} Start")))
    lines = [line for _, line in numbered]
    # The rows before the data stay as empty ones, so that an error in it names the file's own line.
    work = WorkingCopy(
        empty_story(humanized(PurePath(name).stem))
        if end is None
        else _data("\n" * (end + 1) + "\n".join(rows[end + 1 :]), name)
    )
    _add_speakers(work, lines)
    try:
        applied = apply_script(work, list(work[NODES]), lines)
    except EditError as error:
        where = f", line {numbered[error.index][0]}" if isinstance(error, TooDeep) else ""
        raise FileError(f"{name}{where}: {error}") from None
    work.apply(applied.patch)
    if end is None:
        work.set(STORY.place("", "start_node_id"), applied.node_ids[0])
        _declare_variables(work)
    return Content(work.tables)


def _data(text: str, name: str) -> Content:
    raw: Any = parse_json_text(text, name)
    if (version := raw.get("formatVersion") if isinstance(raw, dict) else None) != VERSION:
        found = describe_json(version)
        raise FileError(f"{name}: the data's formatVersion is {found}, and this Storyproof reads {VERSION}.")
    if unknown := sorted(raw.keys() - {"formatVersion", "campaign", "editor"}):
        raise FileError(f"{name}: the data has no field called “{unknown[0]}”.")
    content = read_campaign(raw.get("campaign"), name)
    if not content[STORY]:
        raise FileError(f"{name}: its data is that of another kind of game than a story.")
    editor = read_editor_state(raw["editor"], name) if "editor" in raw else {}
    return Content({**content.tables, **editor})


def _add_speakers(work: WorkingCopy, lines: list[ScriptLine]) -> None:
    """Only a line without a mark is new. One that was exported as narration stays narration."""
    names = ScriptNames(work)
    cues = (possible_speaker(line.text) for line in lines if not line.mark.key)
    new = {cue.casefold(): cue for cue in reversed(list(cues)) if cue and not names.is_speaker(cue)}
    for cue in sorted(new.values()):
        work.apply(add_character(work, cue))


def _declare_variables(work: WorkingCopy) -> None:
    scopes = SCOPES[VARIABLES.name]
    used = {name for node in work[NODES].values() for name in referenced_keys(node, VARIABLES.name, scopes)}
    for name in sorted(filter(is_plain_word, used)):
        work.apply(declare_variable(work, name))
