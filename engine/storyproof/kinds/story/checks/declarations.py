"""Whether phrases, tags, commands and the story's own settings make sense."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from storyproof.base.identifiers import unique
from storyproof.base.wording import listed, quoted
from storyproof.kinds.story.checks.identifiers import name_findings
from storyproof.kinds.story.schema import MAX_SETTLE_GUARD, NEW_SETTLE_GUARD, CommandType, Story, Tag
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Place
from storyproof.model.findings import Finding, Fix, error


def phrase_findings(place: Place, vocabulary: Vocabulary) -> Iterator[Finding]:
    if place.key in vocabulary.variables:
        message = f"A variable has this name too, so {{{place.key}}} could mean either."
        yield error("duplicate_id", place, message)
    elif cycle := vocabulary.phrase_definitions.cycles.get(place.key):
        yield from cycle_findings(cycle, place.at("text_key"), "This phrase prints itself")


def cycle_findings(cycle: Set[str], place: Place, claim: str) -> Iterator[Finding]:
    """One finding for the whole cycle, at the first of its names."""
    if place.key == min(cycle):
        others = listed(map(quoted, sorted(cycle - {place.key})), "and", most=4)
        yield error("circular_definition", place, f"{claim}, through {others}." if others else f"{claim}.")


def tag_findings(tag: Tag, place: Place) -> Iterator[Finding]:
    if ":" in place.key:
        message = "A tag's name cannot have a colon, which stands between a tag and its value."
        yield error("invalid_identifier", place, message, Fix("Tidy the name", "mend_name"))
    yield from word_list_findings(tag.values or (), "value", "invalid_identifier", place.at("values"))


def word_list_findings(
    words: Sequence[str], noun: str, code: str, place: Place, allows_empty: bool = False
) -> Iterator[Finding]:
    for word, count in Counter(words).items():
        if not word.strip() and not allows_empty:
            yield error(
                code, place.at(words.index(word)), f"This {noun} has no name.", Fix("Remove it", "set")
            )
        elif count > 1:
            once = Fix("List each once", "set", tuple(dict.fromkeys(words)))
            yield error(code, place, f"The {noun} {quoted(word)} is listed twice.", once)


def command_findings(command: CommandType, place: Place) -> Iterator[Finding]:
    seen = set()
    for index, parameter in enumerate(command.parameters or ()):
        name, spot = parameter.name, place.at("parameters", index, "name")
        if parameter.lacks("name"):
            continue
        if name in seen:
            yield error("duplicate_id", spot, f"An earlier parameter has the same name, {quoted(name)}.")
        else:
            yield from name_findings(
                name, "parameter", spot, unique("value", {other.name for other in command.parameters or ()})
            )
        seen.add(name)


def settle_guard_findings(story: Story, place: Place) -> Iterator[Finding]:
    guard = story.settle_guard
    if guard is not None and (within := min(max(guard, 1), MAX_SETTLE_GUARD)) != guard:
        message = f"The settle guard goes from 1 to {MAX_SETTLE_GUARD:,}, not {guard:,}."
        use = within if guard > 0 else NEW_SETTLE_GUARD
        yield error("out_of_range", place.at("settle_guard"), message, Fix(f"Use {use:,}", "set", use))
