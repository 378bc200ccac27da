"""Whether a record's fields make sense together."""

import re
from collections.abc import Iterator, Mapping

from storyproof.base.wording import quoted
from storyproof.kinds.simulation import schema
from storyproof.kinds.simulation.checks.placeholders import is_prose, placeholder_findings
from storyproof.kinds.simulation.money import currency_problem
from storyproof.kinds.simulation.schema import MOST_RECORDS, NOUNS, SETTINGS, VARIABLE_TABLES
from storyproof.kinds.simulation.state import OUT_OF_TIME, WON
from storyproof.kinds.simulation.vocabulary import DIALECT, Reading
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.findings import Finding, Fix, error, warning
from storyproof.model.text_keys import entries, text_keys
from storyproof.text.messages import PREFIX

# Ids that would be taken for something else in a condition, a playtest or an ending.
RESERVED = {
    **dict.fromkeys(VARIABLE_TABLES, DIALECT.bare_fields | {"job", "home"}),
    schema.FAILURES.name: frozenset({WON, OUT_OF_TIME}),
}


def sense_findings(content: Content, readings: Mapping[str, Reading]) -> Iterator[Finding]:
    yield from _id_findings(content)
    yield from _range_findings(content)
    for key, event in content[schema.EVENTS].items():
        yield from _answer_findings(event, schema.EVENTS.place(key, "answers"))
    strings = content[STRINGS]
    for entry, record in entries(content):
        for path, key in text_keys(record):
            if "{" in strings.get(key, "") and is_prose(entry.at(*path)):
                yield from placeholder_findings(strings[key], entry.at(*path), readings)
    if (example := strings.get(key := f"{PREFIX}currency")) and (message := currency_problem(example)):
        yield error("invalid_shape", STRINGS.place(key), message)
    if not content[schema.GOALS]:
        yield warning("no_goals", SETTINGS.place(), "There are no goals, so lasting to the end wins.")


def _id_findings(content: Content) -> Iterator[Finding]:
    for key in content[SETTINGS].keys() - {""}:
        yield error(
            "invalid_identifier", SETTINGS.place(key), f"A pack's rules are “game”, not {quoted(key)}."
        )
    first: dict[str, str] = {}
    for table, reserved in RESERVED.items():
        for key in content.tables.get(table, {}):
            place, fix = (
                Place(table, key),
                Fix("Give it another id", "rename_record", f"{key} {NOUNS[table]}"),
            )
            if key in reserved:
                yield error("invalid_identifier", place, f"The id {quoted(key)} is the game's own.", fix)
            elif table in VARIABLE_TABLES and first.setdefault(key, table) != table:
                yield error("duplicate_id", place, f"One of the {first[key]} is {quoted(key)} too.", fix)


def _range_findings(content: Content) -> Iterator[Finding]:
    for table in NOUNS:
        if len(records := content.tables.get(table, {})) > MOST_RECORDS:
            yield error(
                "out_of_range", Place(table, max(records)), f"There are over {MOST_RECORDS:,} {table}."
            )
    for key, attribute in content[schema.ATTRIBUTES].items():
        if not attribute.min <= attribute.initial <= attribute.max:
            limits = f"from {attribute.min:,} to {attribute.max:,}"
            message = f"It starts at {attribute.initial:,}, which is not {limits}."
            yield error("out_of_range", schema.ATTRIBUTES.place(key, "initial"), message)
    for key, job in content[schema.JOBS].items():
        if job.min_shifts > job.max_shifts:
            message = f"It expects {job.min_shifts} shifts, and offers only {job.max_shifts}."
            fix = Fix(f"Expect {job.max_shifts}", "set", job.max_shifts)
            yield error("out_of_range", schema.JOBS.place(key, "min_shifts"), message, fix)
        if job.promotion and job.promotion.job in (None, key):
            place = schema.JOBS.place(key, "promotion", "job")
            yield error("dangling_reference", place, "Pick another job for the promotion to lead to.")
    for key, home in content[schema.HOMES].items():
        if home.evicts_to == key:
            message, fix = "It evicts to itself.", Fix("Never evict", "set")
            yield error("dangling_reference", schema.HOMES.place(key, "evicts_to"), message, fix)


def _answer_findings(event: schema.Event, place: Place) -> Iterator[Finding]:
    answers, ids = event.answers or (), set()
    for index, answer in enumerate(answers):
        spot, fix = place.at(index, "id"), Fix("Give it another id", "mend_name")
        if answer.id in ids and not answer.lacks("id"):
            yield error("duplicate_id", spot, f"Another answer is {quoted(answer.id)} too.", fix)
        elif not re.fullmatch(r"\w+", answer.id) and not answer.lacks("id"):
            message = f"An id is letters, digits and _ alone, not {quoted(answer.id)}."
            yield error("invalid_identifier", spot, message, fix)
        ids.add(answer.id)
    if answers and all(answer.price or answer.requires for answer in answers):
        message = "Every answer has a price or a requirement, so a player could be left with none."
        yield error("no_free_answer", place, message)
