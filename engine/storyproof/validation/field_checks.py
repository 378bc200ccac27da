"""Checks a record's ranges, references and colours against its schema."""

import re
from collections.abc import Iterator, Mapping

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import described_fields, references
from storyproof.model.findings import Finding, Fix, error, use_near
from storyproof.model.records import Path, Record

COLOR = re.compile(r"#[0-9a-fA-F]{6}")


def about_findings(
    content: Content, record: Record, place: Place, nouns: Mapping[str, str]
) -> Iterator[Finding]:
    """`nouns` says what an entry of each table is called."""
    for field, about in described_fields(type(record)).items():
        value = record.__dict__[field]
        if value is None or record.lacks(field):
            continue
        if about.sort == "color" and not COLOR.fullmatch(value):
            message = f"A colour is written like #3f8f5b, not {quoted(value)}."
            yield error("invalid_shape", place.at(field), message, Fix("Make it grey", "set", "#888888"))
        if about.low is not None and about.high is not None:
            numbers: dict[Path, int] = (
                {(field, key): item for key, item in value.items()}
                if isinstance(value, dict)
                else {(field,): value}
            )
            for path, number in numbers.items():
                if (within := min(max(number, about.low), about.high)) != number:
                    message = (
                        f"{quoted(about.title)} goes from {about.low:,} to {about.high:,}, not {number:,}."
                    )
                    yield error(
                        "out_of_range", place.at(*path), message, Fix(f"Use {within:,}", "set", within)
                    )
    for path, name, about in references(record):
        known = {
            key: record for table in about.refers for key, record in content.tables.get(table, {}).items()
        }
        noun, spot = listed(nouns[table] for table in about.refers), place.at(*path)
        remove = (
            Fix("Remove it", "set")
            if len(path) > 1 or type(record).model_fields[str(path[0])].default is None
            else None
        )
        if name not in known:
            near = nearest(name, known) if name else None
            message = (
                f"There is no {noun} called {quoted(name)}.{did_you_mean(near)}"
                if name
                else f"Pick a {noun} for {quoted(about.title)}."
            )
            is_key = isinstance(record.__dict__[str(path[0])], dict)
            yield error("dangling_reference", spot, message, None if is_key else use_near(near), remove)
        elif about.having and getattr(known[name], about.having) is None:
            yield error(
                "dangling_reference", spot, f"The {noun} {quoted(name)} is no {about.having}.", remove
            )
