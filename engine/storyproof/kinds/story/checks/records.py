"""The checks that read each record once: all of Tier 1, and Tier 2's notes on what is empty or unused."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import TERM_CLASSES, Comparison, Operation, Read, Relation, Roll, Value
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.parsing import parse_condition, parse_term
from storyproof.expressions.value_types import Problem
from storyproof.kinds.story.checks import declarations, identifiers, steps, weights
from storyproof.kinds.story.checks.cache import CheckCache, RecordResult
from storyproof.kinds.story.checks.expressions import expression_findings
from storyproof.kinds.story.checks.flow import skipped_step_findings
from storyproof.kinds.story.checks.placeholders import placeholder_findings
from storyproof.kinds.story.checks.usage import usage_findings
from storyproof.kinds.story.checks.variables import variable_findings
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
    CallStep,
    Choice,
    ChoiceBase,
    ChoiceNode,
    CommandStep,
    CommandType,
    Compute,
    EndingNode,
    LineStep,
    Node,
    NodeBase,
    Passage,
    Phrase,
    PoolEntry,
    PoolStep,
    RandomNode,
    Step,
    Story,
    Tag,
    TagUse,
    Transition,
    Variable,
)
from storyproof.kinds.story.syntax import parse_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import Catalog, Header
from storyproof.model.field_metadata import references
from storyproof.model.findings import Finding, Fix, error, note, use_near
from storyproof.model.records import Path, Record, fields_of, record_classes, walk
from storyproof.model.text_keys import entries, own_text_keys
from storyproof.text.braces import has_braces, source_findings
from storyproof.text.messages import DEFAULTS
from storyproof.text.placeholders import template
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
    PoolEntry: {"weight": "invalid_transition_weight"},
    Assign: {"value": "invalid_consequence_value"},
    Adjust: {"by": "invalid_consequence_value"},
    Comparison: dict.fromkeys(("operator", "value"), "invalid_condition"),
    Variable: dict.fromkeys(("type", "initial", "values", "min", "max"), "invalid_variable"),
}
_PARSERS: dict[type, Callable[[str, Dialect], object]] = {
    Comparison: parse_condition,
    Value: parse_term,
    Assign: parse_effects,
}
# These hold no texts.
_LOGIC_CLASSES = frozenset((*TERM_CLASSES, *EFFECT_CLASSES))
_STEP_CLASSES = frozenset(record_classes(Step))
# An entry with none of these, and no named value, needs no check of its expressions' size and dice.
_COMPUTED = frozenset((Relation, Operation, Roll, Read))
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
        self._is_computed = False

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
        yield from usage_findings(self._content, results)
        for key in sorted(DEFAULTS.keys() & self._strings.keys()):
            yield from source_findings(
                self._strings[key], STRINGS.place(key), self._vocabulary.printed_names, set()
            )

    def _entry(self, entry: Place, record: Record) -> RecordResult:
        result = self._result = RecordResult()
        if entry.table in _NOUNS:
            result.findings += identifiers.name_findings(entry.key, _NOUNS[entry.table], entry)
        self._is_computed, stand_ins = False, list[Path]()
        for path, part in walk(record):
            if stand_ins and any(path[: len(start)] == start for start in stand_ins):
                continue
            place = Place(entry.table, entry.key, path)
            if part.flaws:
                result.is_partly_unread |= part.is_damaged
                result.findings += self._flaws(part, place)
                # What stands in for a lost field is not the writer's, so nothing is said of it.
                stand_ins += [(*path, field) for field in fields_of(type(part)) if part.lacks(field)]
            if type(part) not in _LOGIC_CLASSES:
                self._check_texts(part, place)
            result.findings += self._record(part, place)
        if self._is_computed:
            result.uses_language = True
            result.findings += expression_findings(record, entry, self._vocabulary)
        return result

    def _flaws(self, record: Record, place: Place) -> list[Finding]:
        if record.raw_text and (parse := _PARSERS.get(type(record))):
            dialect = self._vocabulary.dialect
            return [raw_logic_finding(record.raw_text, place, lambda text: parse(text, dialect))]
        if record.raw_text and type(record) is LineStep:
            message = f"The line {quoted(record.raw_text, 60)} is no step of a script, or cannot stand here."
            return [error("invalid_step", place, message, Fix("Remove it", "set"))]
        return list(flaw_findings(record, place, _VALUE_CODES.get(type(record), {})))

    def _record(self, record: Any, place: Place) -> Iterator[Finding]:
        cls = type(record)
        if cls in TERM_CLASSES:
            yield from self._term(record, place)
        elif cls in EFFECT_CLASSES:
            self._is_computed |= cls is Compute
            dangling = self._references(record, place)
            if not record.is_damaged:
                yield from dangling or _as_findings(self._vocabulary.type_problem(record), place)
        elif cls is Header or cls is Catalog:
            yield from campaign_findings(record, place)
        else:
            yield from self._references(record, place)
            if not place.path:
                yield from (
                    self._node(record, place)
                    if place.table == NODES.name
                    else self._declaration(record, place)
                )
            elif cls in _STEP_CLASSES:
                yield from self._step(record, place)
            elif cls is Choice and record.call:
                yield from self._call(record, place)
            elif cls is TagUse:
                self._result.records.append(TAGS.place(record.tag))
                yield from steps.tag_findings(record, place, self._content)

    def _term(self, term: Any, place: Place) -> Iterator[Finding]:
        cls, vocabulary = type(term), self._vocabulary
        self._is_computed |= cls in _COMPUTED
        if (cls is Comparison or cls is Read) and (ref := term.ref).scope == "var":
            self._result.names.add(ref.name)
            self._result.tested.add(ref.name)
            self._is_computed |= term.field in vocabulary.formulas.extents
        if not term.is_damaged:
            problem = (
                vocabulary.comparison_problem(term) if cls is Comparison else vocabulary.term_problem(term)
            )
            yield from _as_findings(problem, place)

    def _declaration(self, record: Record, place: Place) -> Iterator[Finding]:
        match record:
            case Variable():
                yield from variable_findings(record, place, self._vocabulary)
            case Story():
                yield from identifiers.list_findings(
                    record.achievements, "achievement", place.at("achievements")
                )
                yield from declarations.settle_guard_findings(record, place)
            case Phrase():
                yield from declarations.phrase_findings(place, self._vocabulary)
            case Tag():
                yield from declarations.tag_findings(record, place)
            case CommandType():
                yield from declarations.command_findings(record, place)

    def _node(self, node: Node, place: Place) -> Iterator[Finding]:
        yield from identifiers.node_findings(node, place)
        if type(node) is RandomNode:
            yield from weights.random_findings(node, place)
        elif type(node) is ChoiceNode and node.offers:
            self._result.records += map(NODES.place, node.offers)
            yield from steps.offer_findings(node, place, self._content)
        if node.parameters:
            yield from steps.parameter_findings(node, place, self._vocabulary)
        if node.steps:
            self._result.uses_language = True
            yield from skipped_step_findings(node, place)

    def _step(self, step: Step, place: Place) -> Iterator[Finding]:
        yield from steps.depth_findings(place)
        if type(step) is CallStep:
            yield from self._call(step, place)
        elif type(step) is AskStep:
            yield from steps.question_findings(step, place, self._vocabulary)
        elif type(step) is PoolStep:
            yield from weights.pool_findings(step, place)
        elif type(step) is CommandStep:
            self._result.records.append(COMMANDS.place(step.command))
            yield from steps.command_findings(step, place, self._content, self._vocabulary)

    def _call(self, call: CallStep | Choice, place: Place) -> Iterator[Finding]:
        self._result.records.append(NODES.place(call.goto))
        if callee := self._content[NODES].get(call.goto):
            self._result.names.update(callee.parameters or ())
        return steps.call_findings(call, place, self._content, self._vocabulary)

    def _references(self, record: Record, place: Place) -> list[Finding]:
        """Notes the variables that the record names, and reports each name that leads nowhere."""
        findings = []
        for path, key, about in references(record):
            keys, report_missing = self._targets[about.refers[0]]
            if key not in keys:
                findings.append(report_missing(self, key, place.at(*path)))
            if VARIABLES.name in about.refers:
                self._result.names.add(key)
                if about.writes:
                    self._result.changed.add(key)
        return findings

    def _missing_variable(self, name: str, place: Place) -> Finding:
        problem = self._vocabulary.undeclared(name, str(place.path[-1]))
        return error(problem.code, place, problem.message, *problem.fixes)

    def _missing_node(self, target: str, place: Place) -> Finding:
        is_offer = place.path[0] == "offers"
        lead_in = "This leads to" if place.table == NODES.name else "The story starts at"
        lead_in = "This offers the choices of" if is_offer else lead_in
        near = nearest(target, self._vocabulary.nodes) if target else None
        message = f"{lead_in} {quoted(target)}, and there is no such node.{did_you_mean(near)}"
        create = Fix(f"Create {quoted(target)}" if target else "Create a node for it", "create_target")
        remove = Fix("Stop offering them", "set") if is_offer else None
        if len(place.path) >= 3:
            remove = Fix(
                "Remove this step" if place.path[0] == "steps" else "Remove this way out", "remove_parent"
            )
        message = message if target else f"{lead_in} no node yet."
        return error("dangling_reference", place, message, create, use_near(near), remove)

    def _missing_speaker(self, speaker: str, place: Place) -> Finding:
        near = nearest(speaker, self._content[CAST])
        message = f"The speaker {quoted(speaker)} is not in the cast.{did_you_mean(near)}"
        add = Fix(f"Add {quoted(speaker)} to the cast", "add_speaker")
        return error("dangling_reference", place, message, add, use_near(near))

    def _missing_declaration(self, name: str, place: Place) -> Finding:
        noun = str(place.path[-1])
        near = nearest(name, self._content[TAGS] if noun == "tag" else self._content[COMMANDS])
        message = (
            f"There is no {noun} called {quoted(name)}.{did_you_mean(near)}" if name else f"Pick a {noun}."
        )
        declare = Fix(f"Declare {quoted(name)}", f"declare_{noun}") if name.strip() else None
        return error("dangling_reference", place, message, declare, use_near(near))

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
        result, vocabulary = self._result, self._vocabulary
        result.has_braces = True
        yield from source_findings(text, place, vocabulary.printed_names, None if is_templated else set())
        if is_templated:
            parsed = template(text)
            result.uses_language |= bool(parsed.alternatives)
            result.has_text_tests |= any(found.test for found in parsed.alternatives)
            yield from placeholder_findings(text, place, vocabulary, result.names, result.tested)


def _as_findings(problem: Problem | None, place: Place) -> Iterator[Finding]:
    if problem:
        yield error(
            problem.code, place.at(problem.field) if problem.field else place, problem.message, *problem.fixes
        )


def _empty_text_message(record: Record, field: str | int) -> str | None:
    """Gives the note for an empty text, or None if the text is optional, as a pass-through node's is."""
    if isinstance(record, ChoiceNode | EndingNode) and not record.passages and not record.steps:
        return "This node has no text yet."
    if isinstance(record, ChoiceBase) and field == "label_key":
        return "This choice has no words for the player to click."
    # A line may be there only for its tags, or be a space between two that run on.
    if isinstance(record, LineStep) and not record.tags and not record.runs_on:
        return "This line has no text yet."
    if isinstance(record, AskStep):
        return "This question has no words yet."
    if isinstance(record, Passage):
        return "This passage has no text yet."
    if isinstance(record, Achievement) and field == "name_key":
        return "This achievement has no name yet."
    return None
