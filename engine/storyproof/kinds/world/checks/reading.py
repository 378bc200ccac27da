"""The checks that read each record once."""

import re
from collections.abc import Iterator

from storyproof.core.aboutchecks import about_findings
from storyproof.core.conditions import Comparison, Count, Exists
from storyproof.core.content import STRAYS, STRINGS, Content, Place
from storyproof.core.envelope import Catalog, Header
from storyproof.core.envelopechecks import campaign_findings
from storyproof.core.findings import Finding, Fix, error, note
from storyproof.core.flawchecks import flaw_findings, stray_findings
from storyproof.core.records import Record, walk
from storyproof.core.uses import entries, own_text_keys
from storyproof.core.wording import quoted
from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.schema import NOUNS, TABLES
from storyproof.kinds.world.vocabulary import Vocabulary


def reading_findings(content: Content) -> Iterator[Finding]:
    yield from stray_findings(content, NOUNS)
    vocabulary, strings, used, is_whole = (
        Vocabulary(content),
        content[STRINGS],
        set(MESSAGES),
        not content[STRAYS],
    )
    for entry, record in entries(content):
        # Ids stand in the map's rows and in conditions.
        if entry.table in TABLES and not re.fullmatch(r"\w+", entry.key):
            message = f"An id is letters, digits and _ alone, not {quoted(entry.key)}."
            yield error("invalid_identifier", entry, message, Fix("Tidy the id", "rename_record", entry.key))
        for path, part in walk(record):
            place = entry.at(*path)
            is_whole &= all(flaw.kind == "null" for flaw in part.flaws)
            yield from flaw_findings(part, place, {}) if part.flaws else ()
            yield from about_findings(content, part, place, NOUNS)
            yield from _condition_findings(part, place, vocabulary)
            for inner, key in own_text_keys(part):
                used.add(key)
                if key not in strings:
                    message = f"The text for this ({quoted(key)}) is not in the file."
                    yield error(
                        "missing_string_key", place.at(*inner), message, Fix("Add an empty text", "add_text")
                    )
                elif inner == ("name_key",) and not strings[key].strip():
                    yield note("empty_text", place.at(*inner), "This has no name yet.")
    for key in sorted(strings.keys() - used) if is_whole else ():
        message = f"Nothing shows the text {quoted(strings[key])}."
        yield note("unused_string", STRINGS.place(key), message, Fix("Delete the text", "set"))


def _condition_findings(part: Record, place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    if isinstance(part, Comparison) and not part.flaws and (problem := vocabulary.comparison_problem(part)):
        yield error(problem.code, place.at(problem.field), problem.message, *problem.fixes)
    elif isinstance(part, Exists | Count):
        message = "Count with placed.BLUEPRINT or crowd.ZONE; a world has no collections to search."
        yield error("invalid_condition", place, message)
    elif isinstance(part, Header | Catalog):
        yield from campaign_findings(part, place)
