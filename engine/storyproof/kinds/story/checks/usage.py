"""Texts that are missing, and what is declared and then not used."""

from collections.abc import Iterator, Sequence

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.checks.cache import RecordResult
from storyproof.kinds.story.schema import COMMANDS, NODES, PHRASES, STORY, TAGS, VARIABLES
from storyproof.model.content import STRAYS, STRINGS, Content
from storyproof.model.findings import Finding, Fix, error, note, use_near
from storyproof.text.messages import DEFAULTS

_DELETE = Fix("Delete it", "set")


def usage_findings(content: Content, results: Sequence[RecordResult]) -> Iterator[Finding]:
    strings = content[STRINGS]
    unused = sorted(set(strings).difference(DEFAULTS, *[result.keys for result in results]))
    missing = [key for result in results for key in result.missing_keys]
    claimed = set()
    for place, key in missing:
        near = nearest(key, unused) if len(unused) * len(missing) < 1_000_000 else None
        claimed.add(near)
        message = f"The text for this ({quoted(key)}) is not in the file.{did_you_mean(near)}"
        yield error(
            "missing_string_key", place, message, use_near(near), Fix("Add an empty text", "add_text")
        )
    # A damaged record may use any text or variable, so nothing is called unused until it is mended.
    if content[STRAYS] or any(result.is_partly_unread for result in results):
        return
    for key in unused:
        if key not in claimed:
            message = f"Nothing shows the text {quoted(strings[key])}."
            yield note("unused_string", STRINGS.place(key), message, Fix("Delete the text", "set"))
    names = set[str]().union(*[result.names for result in results])
    for name, variable in content[VARIABLES].items():
        if name not in names and not variable.visible:
            message = f"Nothing reads, changes or shows {quoted(name)}."
            yield note("unused_variable", VARIABLES.place(name), message, _DELETE)
    for name in content[PHRASES].keys() - names:
        yield note("unused_declaration", PHRASES.place(name), f"No text prints {{{name}}}.", _DELETE)
    yield from _unused_tags_and_commands(content, results)
    # A story from before the language keeps the findings that it had. Tier 3 names its shut gates.
    if content.one(STORY).settle_guard is not None or any(result.uses_language for result in results):
        yield from _never_set(content, results)


def _unused_tags_and_commands(content: Content, results: Sequence[RecordResult]) -> Iterator[Finding]:
    if any((content[TAGS], content[COMMANDS])):
        used = {place for result in results for place in result.records}
        for table, claim in ((TAGS, "No line has the tag"), (COMMANDS, "No step gives the command")):
            for name in content.tables.get(table.name, {}):
                if table.place(name) not in used:
                    yield note("unused_declaration", table.place(name), f"{claim} {quoted(name)}.", _DELETE)


def _never_set(content: Content, results: Sequence[RecordResult]) -> Iterator[Finding]:
    tested = set[str]().union(*[result.tested for result in results])
    for name in tested.difference(*[result.changed for result in results]):
        variable = content[VARIABLES].get(name)
        if variable is None or variable.formula or variable.set_by_game:
            continue
        start = spell_value(variable.initial)
        is_plain = variable.type in ("int", "bool", "enum") and variable.value_type.accepts(variable.initial)
        yield note(
            "variable_never_set",
            VARIABLES.place(name),
            f"The story asks about {quoted(name)}, and nothing ever changes it from {start}.",
            Fix("Make it a named value", "make_constant")
            if is_plain and not _is_parameter(content, name)
            else None,
        )


def _is_parameter(content: Content, name: str) -> bool:
    return any(name in node.parameters for node in content[NODES].values() if node.parameters)
