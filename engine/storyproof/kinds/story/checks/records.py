"""The checks that read each record once: all of Tier 1, and Tier 2's notes on what is empty or unused."""

from collections.abc import Callable, Iterator
from typing import Any

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.condition_syntax import parse_condition
from storyproof.expressions.conditions import Comparison, Count, Exists
from storyproof.expressions.value_types import Problem
from storyproof.kinds.story.checks import identifiers
from storyproof.kinds.story.checks.cache import CheckCache, RecordResult
from storyproof.kinds.story.checks.placeholders import placeholder_findings
from storyproof.kinds.story.checks.variables import variable_findings
from storyproof.kinds.story.checks.weights import weight_findings
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    VARIABLES,
    Achievement,
    Adjust,
    Assign,
    Choice,
    ChoiceNode,
    EndingNode,
    NodeBase,
    Passage,
    RandomNode,
    Story,
    Transition,
    Variable,
)
from storyproof.kinds.story.syntax import DIALECT, parse_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.envelope import Catalog, Header
from storyproof.model.findings import Finding, Fix, error, note, use_near
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import entries, own_text_keys
from storyproof.text.braces import has_braces, source_findings
from storyproof.text.messages import DEFAULTS
from storyproof.validation.envelope_checks import campaign_findings
from storyproof.validation.flaw_checks import flaw_findings, raw_logic_finding, stray_findings

_NOUNS = {NODES.name: "node", VARIABLES.name: "variable", CAST.name: "character"}
_VALUE_CODES: dict[type, dict[str, str]] = {
    Transition: {"weight": "invalid_transition_weight"},
    Assign: {"value": "invalid_consequence_value"},
    Adjust: {"by": "invalid_consequence_value"},
    Comparison: dict.fromkeys(("operator", "value"), "invalid_condition"),
    Variable: dict.fromkeys(("type", "initial", "values", "min", "max"), "invalid_variable"),
}
_PARSERS: dict[type, Callable[[str], object]] = {
    Comparison: lambda text: parse_condition(text, DIALECT),
    Assign: parse_effects,
}
# Texts that placeholders are filled in. Names and titles are printed as they are.
_TEMPLATED = (NodeBase, Passage, Choice, Achievement)


class RecordChecker:
    def __init__(self, content: Content, memory: CheckCache | None = None) -> None:
        self._known = memory.nodes if memory else {}
        self._content = content
        self._strings = content[STRINGS]
        self._vocabulary = Vocabulary(content)
        # Of the entry that is being read.
        self._read = RecordResult()

    def findings(self) -> Iterator[Finding]:
        yield from stray_findings(self._content, _NOUNS)
        others = Content({name: each for name, each in self._content.tables.items() if name != NODES.name})
        reads = [self._entry(entry, record) for entry, record in entries(others)]
        for key, node in self._content[NODES].items():
            if (read := self._known.get(key)) is None:
                read = self._entry(NODES.place(key), node)
                if read.is_settled:
                    self._known[key] = read
            reads.append(read)
        yield from [finding for read in reads for finding in read.findings]
        yield from self._missing_and_unused(reads)
        for key in sorted(DEFAULTS.keys() & self._strings.keys()):
            yield from source_findings(
                self._strings[key], STRINGS.place(key), self._vocabulary.variables, set()
            )

    def _entry(self, entry: Place, record: Record) -> RecordResult:
        read = self._read = RecordResult()
        if entry.table in _NOUNS:
            read.findings += identifiers.name_findings(entry.key, _NOUNS[entry.table], entry)
        for path, part in walk(record):
            place = Place(entry.table, entry.key, path)
            if part.flaws:
                read.is_partly_unread |= any(flaw.kind != "null" for flaw in part.flaws)
                if part.raw_text and type(part) in _PARSERS:
                    read.findings.append(raw_logic_finding(part.raw_text, place, _PARSERS[type(part)]))
                else:
                    read.findings += flaw_findings(part, place, _VALUE_CODES.get(type(part), {}))
            read.findings += self._texts(part, place)
            read.findings += self._record(part, place)
        return read

    def _record(self, record: Any, place: Place) -> Iterator[Finding]:
        cls = type(record)
        if cls is Comparison:
            if record.field.startswith("var."):
                self._read.variables.add(record.field[4:])
            if not record.flaws:
                yield from _as_findings(self._vocabulary.comparison_problem(record), place)
        elif cls is Assign or cls is Adjust:
            self._read.variables.add(record.var)
            if not record.flaws:
                yield from _as_findings(self._vocabulary.effect_problem(record), place)
        elif cls is Exists or cls is Count:
            yield error("invalid_condition", place, "A story has no collections to search or count.")
        elif cls is Passage:
            yield from self._speaker(record, place)
        elif cls is Variable:
            yield from variable_findings(record, place)
        elif cls is Story:
            yield from identifiers.list_findings(record.achievements, "achievement", place.at("achievements"))
            if not record.lacks("start_node_id"):
                yield from self._link(record.start_node_id, place.at("start_node_id"), "The story starts at")
        elif cls is Header or cls is Catalog:
            yield from campaign_findings(record, place)
        else:
            yield from self._node_or_way(record, place)

    def _node_or_way(self, record: Record, place: Place) -> Iterator[Finding]:
        target = record.__dict__.get("goto")
        if target is not None and target not in self._vocabulary.nodes and not record.lacks("goto"):
            yield from self._link(target, place.at("goto"), "This leads to")
        if not place.path and isinstance(record, NodeBase):
            yield from identifiers.node_findings(record, place)
            if isinstance(record, RandomNode):
                yield from weight_findings(record, place)

    def _link(self, target: str, place: Place, lead_in: str) -> Iterator[Finding]:
        nodes = self._vocabulary.nodes
        if target in nodes:
            return
        near = nearest(target, nodes) if target else None
        message = f"{lead_in} {quoted(target)}, and there is no such node.{did_you_mean(near)}"
        create = Fix(f"Create {quoted(target)}" if target else "Create a node for it", "create_target")
        listed_way = len(place.path) == 3
        remove = Fix("Remove this way out", "remove_parent") if listed_way else None
        message = message if target else f"{lead_in} no node yet."
        yield error("dangling_reference", place, message, create, use_near(near), remove)

    def _speaker(self, passage: Passage, place: Place) -> Iterator[Finding]:
        speaker, cast = passage.speaker, self._content[CAST]
        if speaker is not None and speaker not in cast:
            near = nearest(speaker, cast)
            message = f"The speaker {quoted(speaker)} is not in the cast.{did_you_mean(near)}"
            add = Fix(f"Add {quoted(speaker)} to the cast", "add_speaker")
            yield error("dangling_reference", place.at("speaker"), message, add, use_near(near))

    def _texts(self, record: Record, place: Place) -> Iterator[Finding]:
        for path, key in own_text_keys(record):
            self._read.keys.add(key)
            text = self._strings.get(key)
            if text is None:
                self._read.missing_keys.append((place.at(*path), key))
            elif has_braces(text):
                yield from self._braces(text, place.at(*path), isinstance(record, _TEMPLATED))
            elif not text.strip() and (message := _emptiness(record, path[0])):
                yield note("empty_text", place.at(*path), message)

    def _braces(self, text: str, place: Place, is_templated: bool) -> Iterator[Finding]:
        self._read.has_braces = True
        yield from source_findings(text, place, self._vocabulary.variables, None if is_templated else set())
        if is_templated:
            yield from placeholder_findings(text, place, self._vocabulary, self._read.variables)

    def _missing_and_unused(self, reads: list[RecordResult]) -> Iterator[Finding]:
        unused = sorted(set(self._strings).difference(DEFAULTS, *[read.keys for read in reads]))
        missing = [each for read in reads for each in read.missing_keys]
        claimed = set()
        for place, key in missing:
            near = nearest(key, unused) if len(unused) * len(missing) < 1_000_000 else None
            claimed.add(near)
            message = f"The text for this ({quoted(key)}) is not in the file.{did_you_mean(near)}"
            yield error(
                "missing_string_key", place, message, use_near(near), Fix("Add an empty text", "add_text")
            )
        # What could not be read may use anything, so until it is mended nothing is called unused.
        if self._content[STRAYS] or any(read.is_partly_unread for read in reads):
            return
        used_variables = set[str]().union(*[read.variables for read in reads])
        for key in unused:
            if key not in claimed:
                message = f"Nothing shows the text {quoted(self._strings[key])}."
                yield note("unused_string", STRINGS.place(key), message, Fix("Delete the text", "set"))
        for name, variable in self._vocabulary.variables.items():
            if name not in used_variables and not variable.visible:
                message = f"Nothing reads, changes or shows {quoted(name)}."
                yield note("unused_variable", VARIABLES.place(name), message, Fix("Delete it", "set"))


def _as_findings(problem: Problem | None, place: Place) -> Iterator[Finding]:
    if problem:
        yield error(problem.code, place.at(problem.field), problem.message, *problem.fixes)


def _emptiness(record: Record, field: str | int) -> str | None:
    """A pass-through node with no prose is plain logic, and most other texts are optional."""
    if isinstance(record, ChoiceNode | EndingNode) and not record.passages:
        return "This node has no text yet."
    if isinstance(record, Choice) and field == "label_key":
        return "This choice has no words for the player to click."
    if isinstance(record, Passage):
        return "This passage has no text yet."
    if isinstance(record, Achievement) and field == "name_key":
        return "This achievement has no name yet."
    return None
