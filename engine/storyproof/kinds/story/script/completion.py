"""What could come next in a line of a script."""

import re
from collections.abc import Iterable

from storyproof.editing.completion import completions
from storyproof.kinds.story.lines import StoryTexts
from storyproof.kinds.story.schema import COMMANDS, TAGS, VARIABLES
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    EFFECTS,
    LINKS,
    OPTIONS,
    TAG,
    TARGET,
    WITH_TEXT,
    WITH_WORDS,
    WORDS,
    outside_brackets,
    read_line,
)
from storyproof.model.content import Content
from storyproof.text.placeholders import VARIATIONS

# Where the word being typed starts, and what could stand there.
Completions = tuple[int, list[str]]

_MOST_NODES = 30
_CONDITIONS = ("@if", "@else if", "@when")
_BARE_SIGNS = ("@else", "@choices", "@return", "@pool", "@entry")
# A condition at this path may roll dice.
_IN_A_BRANCH = ("arms", 0, "when")


def complete_line(content: Content, names: ScriptNames, before: str) -> Completions:
    """`before` is the line as far as the cursor."""
    if re.fullmatch(r"@\w*", before):
        signs = (sign + " " * (sign not in _BARE_SIGNS) for sign in OPTIONS if sign.startswith("@"))
        return _starting(before, 0, signs)
    statement, parts = read_line(before, names.is_speaker)
    sign, last, allowed = statement.sign, parts[-1], OPTIONS.get(statement.sign, ())
    if last.name in ("if", "needs", EFFECTS) and not before.rstrip().endswith("]"):
        start = before.index(last.name, last.start) + len(last.name)
        if next(outside_brackets(before, ":", start), None) is None and before[start:]:
            return _logic(content, before, start, last.name == EFFECTS)
    if (typed := re.search(r"(?<=\s\[)[a-z ]*$", before)) and sign not in _CONDITIONS:
        unused = (name for name in allowed if name not in (TAG, TARGET, "speaker"))
        return _starting(
            before, typed.start(), (name + (" " if name in WITH_WORDS else "]") for name in unused)
        )
    if last.name == TARGET or (last.name == WORDS and sign in LINKS):
        start = len(before) - len(before[last.start + len(TARGET) * (last.name == TARGET) :].lstrip())
        return start, names.nodes_like(before[start:], _MOST_NODES) if before[start - 1] == " " else []
    if TAG in allowed and (typed := re.search(r"(?<=\s#)[^\s#]*$", before)):
        return _starting(before, typed.start(), _tags(content))
    if last.name != WORDS:
        return 0, []
    if sign in (*_CONDITIONS, EFFECTS):
        return _logic(content, before, last.start, sign == EFFECTS, _IN_A_BRANCH)
    start = len(before) - len(before[last.start :].lstrip())
    if sign == "@do":
        commands = sorted(content[COMMANDS].items())
        return _starting(before, start, (name + "(" * bool(command.parameters) for name, command in commands))
    if sign == "@ask" and statement.cue is None:
        asked = (name for name, variable in content[VARIABLES].items() if variable.type in ("text", "int"))
        return _starting(before, start, (f"{name}: " for name in sorted(asked)))
    if sign in WITH_TEXT and (typed := re.search(r"\{if ([^{}:]*)$", before)):
        return _logic(content, before, typed.start(1), False)
    if sign in WITH_TEXT and (typed := re.search(r"\{(\w*)$", before)):
        printed = (f"{name}}}" for name in sorted(StoryTexts(content).printable))
        return _starting(before, typed.start(1), (*printed, *(f"{style}: " for style in VARIATIONS), "if "))
    if sign or statement.cue:
        return 0, []
    return _starting(before, start, (f"{name}: " for name in sorted(names.speakers().values())))


def _starting(before: str, start: int, words: Iterable[str]) -> Completions:
    typed = before[start:].casefold()
    return start, [word for word in words if word.casefold().startswith(typed)]


def _logic(
    content: Content, before: str, start: int, is_effects: bool, path: tuple[str | int, ...] = ()
) -> Completions:
    if not before[start:] and not before.endswith(" "):
        return start, []
    offset, words = completions(content, before[start:], is_effects, path)
    return start + offset, words


def _tags(content: Content) -> list[str]:
    return [
        f"{name}:{value}" if value else name
        for name, tag in sorted(content[TAGS].items())
        for value in tag.values or ("",)
    ]
