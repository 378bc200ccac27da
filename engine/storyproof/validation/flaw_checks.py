"""Findings for what did not fit when a file was read, or when it was typed."""

from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from storyproof.base.json_text import describe_json
from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.tokens import TypingError
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.field_metadata import shape_of_field
from storyproof.model.findings import Finding, Fix, error
from storyproof.model.records import Flaw, Record, fields_of


def flaw_findings(record: Record, place: Place, value_codes: Mapping[str, str]) -> Iterator[Finding]:
    """`value_codes` gives, by JSON name, the fields whose wrong values have a code of their own."""
    fields = {alias: name for name, alias in fields_of(type(record)).items()}
    vacant = [alias for alias, name in fields.items() if record.lacks(name) or getattr(record, name) is None]
    meant = {flaw.name: nearest(flaw.name, vacant) for flaw in record.flaws if flaw.kind == "unknown"}
    for flaw in record.flaws:
        name, spot = quoted(flaw.name), place.at(fields.get(flaw.name, flaw.name))
        drop = Fix(f"Remove {name}", "drop_flaw", flaw)
        if flaw.kind == "unknown":
            near = meant[flaw.name]
            rename = Fix(f"Rename it to {quoted(near)}", "rename_flaw", (flaw, near)) if near else None
            message = f"There is no field called {name} here.{did_you_mean(near)}"
            yield error("invalid_shape", spot, message, rename, drop)
        elif flaw.kind == "repeated":
            message = f"The field {name} is written twice; the one not in use is {describe_json(flaw.value)}."
            swap = Fix("Use that one instead", "rename_flaw", (flaw, flaw.name))
            yield error("duplicate_id", spot, message, Fix("Remove the unused one", "drop_flaw", flaw), swap)
        elif flaw.kind == "missing" and flaw.name not in meant.values():
            message = f"The field {name} is missing. It should be {flaw.expected}."
            yield error("invalid_shape", spot, message, Fix(f"Add {name}", "drop_flaw", flaw))
        elif flaw.kind == "mistyped" and (amounts := _unreadable_amounts(record, fields[flaw.name], flaw)):
            for key, amount in amounts.items():
                message = f"In {name}, {quoted(key)} should be a whole number, not {describe_json(amount)}."
                yield error("invalid_shape", spot.at(key), message)
        elif flaw.kind == "mistyped":
            message = f"The field {name} should be {flaw.expected}, not {describe_json(flaw.value)}."
            reset = Fix(f"Reset {name}", "drop_flaw", flaw)
            yield error(value_codes.get(flaw.name, "invalid_shape"), spot, message, _retyped(flaw), reset)
        elif flaw.kind == "null" and isinstance(usual := getattr(record, fields[flaw.name]), int | str):
            # Where absent means a value, an emptied field would quietly play as that value.
            message = (
                f"The field {name} is null. Give it a value, or leave it out to have {describe_json(usual)}."
            )
            yield error("invalid_shape", spot, message, drop)
        elif flaw.kind == "unreadable":
            message = f"This should be {flaw.expected}, not {describe_json(flaw.value)}."
            yield error("invalid_shape", place, message, Fix("Remove it", "set"))


def raw_logic_finding(text: str, place: Place, parse: Callable[[str], object]) -> Finding:
    """For a condition or effects that are kept as typed. It has no fix, as removing a gate would open it."""
    try:
        parse(text)
    except TypingError as problem:
        return error("unreadable_logic", place, f"{quoted(text)} cannot be read. {problem}")
    message = f"The file has {quoted(text)} as plain text. Type it again in its field."
    return error("unreadable_logic", place, message)


def _unreadable_amounts(record: Record, field: str, flaw: Flaw) -> dict[str, object]:
    if not isinstance(flaw.value, dict) or get_args(shape_of_field(type(record), field)) != (str, int):
        return {}
    return {key: amount for key, amount in flaw.value.items() if type(amount) is not int}


def _retyped(flaw: Flaw) -> Fix | None:
    """For a number or a truth value in quotes, and for a misspelt word of a fixed list."""
    if not isinstance(flaw.value, str):
        return None
    word = flaw.value.strip().lower()
    if flaw.expected == "a whole number" and word.removeprefix("-").isdecimal() and len(word) < 16:
        return Fix(f"Use the number {word}", "set", int(word))
    if flaw.expected == "true or false" and word in ("true", "false"):
        return Fix(f"Use {word}", "set", word == "true")
    near = nearest(word, flaw.options)
    return Fix(f"Use {quoted(near)}", "retype_flaw", (flaw, near)) if near else None


def stray_findings(content: Content, nouns: Mapping[str, str]) -> Iterator[Finding]:
    """`nouns` says what an entry of each table is called."""
    for key, stray in sorted(content[STRAYS].items()):
        flaw, place = stray.flaw, STRAYS.place(key)
        noun = "text" if stray.table == STRINGS.name else nouns[stray.table]
        if flaw.kind == "mistyped":
            message = f"The text {quoted(flaw.name)} should be text, not {describe_json(flaw.value)}."
            yield error("invalid_shape", place, message, Fix("Remove it", "set"))
            continue
        shown = f" The one not in use reads {quoted(flaw.value)}." if isinstance(flaw.value, str) else ""
        yield error(
            "duplicate_id",
            place,
            f"The {noun} {quoted(flaw.name)} is in the file twice, and only the last is in use.{shown}",
            Fix("Use that one instead" if noun == "text" else "Keep both", "adopt_stray"),
            Fix("Remove the unused one", "set"),
        )
