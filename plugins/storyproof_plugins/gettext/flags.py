"""The flags and comments that carry what gettext itself has no field for."""

import re
from collections.abc import Callable
from dataclasses import replace

from storyproof.formats import Unit

FUZZY = "fuzzy"
REVIEWED = "reviewed"
# These two are written only where the presence or absence of `#| msgid` would imply the wrong state.
DRAFT = "draft"
STALE = "stale"
ESCAPED = "escaped"
PADDED_START = "padded-start"
PADDED_END = "padded-end"
MAX_LENGTH = re.compile(r"max-length:([0-9]{1,18})")

# This is a comment, because msgmerge drops the flags that it does not know.
PLURAL_COMMENT = "Plural of {{{}}}; # stands for the number."
PLURAL_COMMENT_PATTERN = re.compile(r"(?:(.*)\n)?Plural of \{(\w+)\}; # stands for the number\.(.*)", re.S)

# A stamp is a reference, which editors keep and do not show as a note. msgmerge takes the references from
# a newer file and the header and translations from the older, so a stamp counts only under its own header.
EXPORT_FIELD = "X-Storyproof-Export"
STAMP_REFERENCE = "stamp/{}/"


def convert_texts(unit: Unit, string: Callable[[str], str], comment: Callable[[str], str]) -> Unit:
    """Applies one function to the texts that PO holds as strings, and another to its comments."""
    return replace(
        unit,
        key=unit.key and string(unit.key),
        source=unit.source and string(unit.source),
        target=string(unit.target),
        previous_source=unit.previous_source and string(unit.previous_source),
        note=unit.note and comment(unit.note),
        context=unit.context and comment(unit.context),
    )


def pad(source: str, target: str) -> tuple[str, list[str]]:
    """Pads the target, because msgfmt requires both texts to agree on a leading and a trailing newline."""
    flags = []
    if source and target:
        if source.startswith("\n") != target.startswith("\n"):
            target = _padding(source[0]) + target
            flags.append(PADDED_START)
        if source.endswith("\n") != target.endswith("\n"):
            target += _padding(source[-1])
            flags.append(PADDED_END)
    return target, flags


def unpad(source: str, target: str, flags: list[str]) -> str:
    if PADDED_END in flags:
        target = target.removesuffix(_padding(source[-1:]))
    if PADDED_START in flags:
        target = target.removeprefix(_padding(source[:1]))
    return target


def _padding(edge_of_source: str) -> str:
    return "\n" if edge_of_source == "\n" else " "
