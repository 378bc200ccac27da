"""One entry of a PO file, and its text as it is written."""

from dataclasses import dataclass, field

# The character that each letter stands for after a backslash.
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "v": "\v", "b": "\b", "f": "\f", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in ESCAPES.items()})


@dataclass(slots=True)
class PoEntry:
    msgctxt: str | None = None
    msgid: str = ""
    msgid_plural: str | None = None
    msgstr: str = ""
    msgstr_plural: list[str] = field(default_factory=list)
    previous_msgid: str | None = None
    previous_msgid_plural: str | None = None
    translator_comment: str = ""
    extracted_comment: str = ""
    references: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    is_obsolete: bool = False
    # The line of the msgid, in an entry that was read from a file.
    line: int = 0


def entry_text(entry: PoEntry) -> str:
    notes, context = _comment("#", entry.translator_comment), _comment("#.", entry.extracted_comment)
    if entry.is_obsolete:
        lines, prefix, previous_prefix = context + notes, "#~ ", "#~| "
    else:
        lines, prefix, previous_prefix = notes + context, "", "#| "
        lines += _comment("#:", " ".join(entry.references))
    lines += _comment("#,", ", ".join(entry.flags))
    lines += _statement(previous_prefix, "msgid", entry.previous_msgid)
    strings = {"msgctxt": entry.msgctxt, "msgid": entry.msgid, "msgid_plural": entry.msgid_plural}
    forms = {f"msgstr[{index}]": text for index, text in enumerate(entry.msgstr_plural)}
    for keyword, text in (strings | (forms or {"msgstr": entry.msgstr})).items():
        lines += _statement(prefix, keyword, text)
    return "".join(lines)


def _comment(marker: str, text: str) -> list[str]:
    return [f"{marker} {line}\n" for line in text.split("\n")] if text else []


def _statement(prefix: str, keyword: str, text: str | None) -> list[str]:
    if text is None:
        return []
    pieces = text.splitlines(keepends=True)
    first, *rest = (piece.translate(_ESCAPED) for piece in (["", *pieces] if len(pieces) > 1 else [text]))
    return [f'{prefix}{keyword} "{first}"\n', *(f'{prefix}"{piece}"\n' for piece in rest)]
