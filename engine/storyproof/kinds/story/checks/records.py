"""The checks that read each record once: all of Tier 1, and Tier 2's notes on what is empty or unused."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Comparison, Count, Exists, Read
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.value_types import Problem
from storyproof.kinds.story.checks import identifiers
from storyproof.kinds.story.checks.cache import CheckCache, RecordResult
from storyproof.kinds.story.checks.placeholders import placeholder_findings
from storyproof.kinds.story.checks.variables import variable_findings
from storyproof.kinds.story.checks.weights import weight_findings
from storyproof.kinds.story.schema import (
    CAST,
    COMMANDS,
    EFFECT_CLASSES,
    NODES,
    PHRASES,
    TAGS,
    VARIABLES,
    Achievement,
    Adjust,
    AskStep,
    Assign,
    Choice,
    ChoiceBase,
    ChoiceNode,
    EndingNode,
    LineStep,
    NodeBase,
    Passage,
    Phrase,
    RandomNode,
    Story,
    Transition,
    Variable,
)
from storyproof.kinds.story.syntax import DIALECT, parse_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRAYS, STRINGS, Content, Place
from storyproof.model.envelope import Catalog, Header
from storyproof.model.field_metadata import references
from storyproof.model.findings import Finding, Fix, error, note, use_near
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import entries, own_text_keys
from storyproof.text.braces import has_braces, source_findings
from storyproof.text.messages import DEFAULTS
from storyproof.validation.envelope_checks import campaign_findings
from storyproof.validation.flaw_checks import flaw_findings, raw_logic_finding, stray_findings

_NOUNS = {
    NODES.name: "node",
    VARIABLES.name: "variable",
    CAST.name: "character",
    PHRASES.name: "phrase",
    TAGS.name: "tag",
    COMMANDS.name: "command",
}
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
# Placeholders are filled in the texts of these records. Names and titles are printed as they are.
_TEMPLATED = (NodeBase, Passage, ChoiceBase, Achievement, LineStep, AskStep, Phrase)


class RecordChecker:
    def __init__(self, content: Content, cache: CheckCache | None = None) -> None:
        self._cached = cache.nodes if cache else {}
        self._content = content
        self._strings = content[STRINGS]
        self._vocabulary = Vocabulary(content)
        # For each table that a field can refer to: its keys, and how to report a key that it lacks.
        self._targets: dict[str, tuple[Container[str], Callable[..., Finding]]] = {
            VARIABLES.name: (content[VARIABLES], RecordChecker._missing_variable),
            NODES.name: (content[NODES], RecordChecker._missing_node),
            CAST.name: (content[CAST], RecordChecker._missing_speaker),
            TAGS.name: (content[TAGS], RecordChecker._missing_declaration),
            COMMANDS.name: (content[COMMANDS], RecordChecker._missing_declaration),
        }
        # The result for the entry that is being checked.
        self._result = RecordResult()

    def findings(self) -> Iterator[Finding]:
        yield from stray_findings(self._content, _NOUNS)
        others = Content({name: table for name, table in self._content.tables.items() if name != NODES.name})
        results = [self._entry(entry, record) for entry, record in entries(others)]
        for key, node in self._content[NODES].items():
            if (result := self._cached.get(key)) is None:
                result = self._entry(NODES.place(key), node)
                if result.is_cacheable:
                    self._cached[key] = result
            results.append(result)
        yield from [finding for result in results for finding in result.findings]
        yield from self._missing_and_unused(results)
        for key in sorted(DEFAULTS.keys() & self._strings.keys()):
            yield from source_findings(
                self._strings[key], STRINGS.place(key), self._vocabulary.variables, set()
            )

    def _entry(self, entry: Place, record: Record) -> RecordResult:
        result = self._result = RecordResult()
        if entry.table in _NOUNS:
            result.findings += identifiers.name_findings(entry.key, _NOUNS[entry.table], entry)
        for path, part in walk(record):
            place = Place(entry.table, entry.key, path)
            if part.flaws:
                result.is_partly_unread |= any(flaw.kind != "null" for flaw in part.flaws)
                if part.raw_text and type(part) in _PARSERS:
                    result.findings.append(raw_logic_finding(part.raw_text, place, _PARSERS[type(part)]))
                else:
                    result.findings += flaw_findings(part, place, _VALUE_CODES.get(type(part), {}))
            self._check_texts(part, place)
            result.findings += self._record(part, place)
        return result

    def _record(self, record: Any, place: Place) -> Iterator[Finding]:
        cls = type(record)
        if cls is Comparison:
            if (ref := record.ref).scope == "var":
                self._result.variables.add(ref.name)
            if not record.flaws:
                yield from _as_findings(self._vocabulary.comparison_problem(record), place)
        elif cls is Read:
            if (ref := record.ref).scope == "var":
                self._result.variables.add(ref.name)
        elif cls is Exists or cls is Count:
            yield error("invalid_condition", place, "A story has no collections to search or count.")
        elif cls is Variable:
            yield from variable_findings(record, place)
        elif cls is Story:
            yield from identifiers.list_findings(record.achievements, "achievement", place.at("achievements"))
            yield from self._references(record, place)
        elif cls is Header or cls is Catalog:
            yield from campaign_findings(record, place)
        elif cls in EFFECT_CLASSES:
            dangling = self._references(record, place)
            if not record.flaws:
                yield from dangling or _as_findings(self._vocabulary.type_problem(record), place)
        else:
            yield from self._references(record, place)
            if not place.path and isinstance(record, NodeBase):
                yield from identifiers.node_findings(record, place)
                if type(record) is RandomNode:
                    yield from weight_findings(record, place)

    def _references(self, record: Record, place: Place) -> list[Finding]:
        """Notes the variables that the record names, and reports each name that leads nowhere."""
        findings = []
        for path, key, about in references(record):
            keys, report_missing = self._targets[about.refers[0]]
            if key not in keys:
                findings.append(report_missing(self, key, place.at(*path)))
            if VARIABLES.name in about.refers:
                self._result.variables.add(key)
        return findings

    def _missing_variable(self, name: str, place: Place) -> Finding:
        problem = self._vocabulary.undeclared(name, str(place.path[-1]))
        return error(problem.code, place, problem.message, *problem.fixes)

    def _missing_node(self, target: str, place: Place) -> Finding:
        lead_in = "This leads to" if place.table == NODES.name else "The story starts at"
        near = nearest(target, self._vocabulary.nodes) if target else None
        message = f"{lead_in} {quoted(target)}, and there is no such node.{did_you_mean(near)}"
        create = Fix(f"Create {quoted(target)}" if target else "Create a node for it", "create_target")
        is_in_list = len(place.path) == 3
        remove = Fix("Remove this way out", "remove_parent") if is_in_list else None
        message = message if target else f"{lead_in} no node yet."
        return error("dangling_reference", place, message, create, use_near(near), remove)

    def _missing_speaker(self, speaker: str, place: Place) -> Finding:
        near = nearest(speaker, self._content[CAST])
        message = f"The speaker {quoted(speaker)} is not in the cast.{did_you_mean(near)}"
        add = Fix(f"Add {quoted(speaker)} to the cast", "add_speaker")
        return error("dangling_reference", place, message, add, use_near(near))

    def _missing_declaration(self, name: str, place: Place) -> Finding:
        return error("dangling_reference", place, f"There is no {place.path[-1]} called {quoted(name)}.")

    def _check_texts(self, record: Record, place: Place) -> None:
        for path, key in own_text_keys(record):
            self._result.keys.add(key)
            text = self._strings.get(key)
            if text is None:
                self._result.missing_keys.append((place.at(*path), key))
            elif has_braces(text):
                self._result.findings += self._braces(text, place.at(*path), isinstance(record, _TEMPLATED))
            elif not text.strip() and (message := _empty_text_message(record, path[0])):
                self._result.findings.append(note("empty_text", place.at(*path), message))

    def _braces(self, text: str, place: Place, is_templated: bool) -> Iterator[Finding]:
        self._result.has_braces = True
        yield from source_findings(text, place, self._vocabulary.variables, None if is_templated else set())
        if is_templated:
            yield from placeholder_findings(text, place, self._vocabulary, self._result.variables)

    def _missing_and_unused(self, results: list[RecordResult]) -> Iterator[Finding]:
        unused = sorted(set(self._strings).difference(DEFAULTS, *[result.keys for result in results]))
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
        if self._content[STRAYS] or any(result.is_partly_unread for result in results):
            return
        used_variables = set[str]().union(*[result.variables for result in results])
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


def _empty_text_message(record: Record, field: str | int) -> str | None:
    """Gives the note for an empty text, or None if the text is optional, as a pass-through node's is."""
    if isinstance(record, ChoiceNode | EndingNode) and not record.passages:
        return "This node has no text yet."
    if isinstance(record, Choice) and field == "label_key":
        return "This choice has no words for the player to click."
    if isinstance(record, Passage):
        return "This passage has no text yet."
    if isinstance(record, Achievement) and field == "name_key":
        return "This achievement has no name yet."
    return None
