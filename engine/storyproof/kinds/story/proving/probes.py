"""More questions for the prover: which options of a text can be read, and where a division can be by zero."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyproof.expressions.tree import TRUE, Binary, Chain, Constant, Expr, Negation, Ref, walk_expr
from storyproof.model.content import STRINGS, Content
from storyproof.model.records import Path
from storyproof.narrative.analysis import DIVISIONS, division_faults, op_division_faults
from storyproof.narrative.program import (
    SEEN,
    VISITED,
    Block,
    Branch,
    Choose,
    Input,
    Program,
    Random,
    Set,
    node_of,
    tests_in,
)
from storyproof.prover.lowering import Probes
from storyproof.prover.stations import Probe
from storyproof.text.placeholders import Alternatives, Part, template


class TextOption(NamedTuple):
    """One option of a variation or of conditional words. The number -1 stands for the text as a whole."""

    key: str
    number: int = -1
    option: int = 0
    # The option that it stands in.
    within: "TextOption | None" = None


class Division(NamedTuple):
    path: Path


def story_probes(content: Content, program: Program) -> Probes:
    strings = content[STRINGS]
    has_options = any("{" in text and template(text).alternatives for text in strings.values())
    listed = [
        fault
        for variable in program.variables.values()
        if variable.formula is not None and variable.label_key is not None
        for fault in division_faults(variable.formula)
    ]
    probes = {}
    for key, block in program.blocks.items():
        found = [Probe(fault, Division(path)) for path, fault in _divisions(block)] if _divides(block) else []
        found += [Probe(fault, Division(())) for fault in listed] if listed and block.is_stop else []
        if has_options or program.phrases or len(program.stored) < len(program.variables):
            for text_key, path, counter, tests in _texts(key, block):
                if "{" in strings[text_key]:
                    found += _TextProbes(content, program, path, counter).of(text_key, tests)
        if found:
            probes[key] = tuple(found)
    return probes


def _divides(block: Block) -> bool:
    """A quick look, since few blocks do."""
    exprs = tests_in(block)
    exprs += [op.value for link in block.exit.links for op in link.ops if type(op) is Set]
    exprs += [arg for line in block.lines for command in line.commands for arg in command.args]
    parts = (part for expr in exprs for part in walk_expr(expr))
    return any(type(part) is Binary and part.operator in DIVISIONS for part in parts)


def _divisions(block: Block) -> Iterator[tuple[Path, Expr]]:
    for line in block.lines:
        if line.test is not TRUE:
            yield from ((line.path, fault) for fault in division_faults(line.test))
        for command in line.commands:
            yield from ((command.path, fault) for arg in command.args for fault in division_faults(arg))
    exit = block.exit
    for way, link in enumerate(exit.links):
        given: Sequence[Expr] = ()
        tests: Sequence[Expr] = ()
        if isinstance(exit, Choose):
            tests = [gate.test for gate in exit.choices[way].gates if gate.role != "fallback"]
        elif isinstance(exit, Branch | Random):
            tests = exit.tests[way : way + 1]
            given = [Negation(Chain(False, exit.tests[:way]))] if isinstance(exit, Branch) and way else ()
        if tests:
            yield from ((link.path, fault) for fault in division_faults(Chain(True, tuple(tests)), *given))
        if len(link.ops) > 1 or not isinstance(exit, Choose):
            taken = [gate.test for gate in exit.choices[way].gates] if isinstance(exit, Choose) else tests
            yield from ((link.path, fault) for fault in op_division_faults(link.ops, *given, *taken))


def _texts(key: str, block: Block) -> Iterator[tuple[str, Path, Ref, tuple[Expr, ...]]]:
    """Each text that the block may show: where it was written, what it counts, and when it is shown."""
    visits, exit = Ref(VISITED, node_of(key)), block.exit
    for line in block.lines:
        if line.text_key is not None:
            yield line.text_key, line.path, line.counter or visits, (line.test,)
    if isinstance(exit, Input):
        yield exit.prompt_key, exit.links[0].path, Ref(SEEN, exit.prompt_key), ()
    if not isinstance(exit, Choose):
        return
    counter = exit.counter or visits
    for link, choice in zip(exit.links, exit.choices, strict=True):
        shown = tuple(gate.test for gate in choice.gates if gate.role != "requirements")
        yield choice.label_key, link.path, counter, shown
        if choice.reason_key is not None and (needs := dict(choice.gates).get("requirements")):
            yield choice.reason_key, link.path, counter, (*shown, Negation(needs))


class _TextProbes:
    def __init__(self, content: Content, program: Program, path: Path, counter: Ref) -> None:
        self._strings, self._program, self._path, self._counter = content[STRINGS], program, path, counter

    def of(self, key: str, given: tuple[Expr, ...]) -> Iterator[Probe]:
        parsed = template(self._strings[key])
        if parsed.alternatives:
            yield Probe(Chain(True, given), TextOption(key))
        yield from self._in(parsed.parts, TextOption(key), given)

    def _in(self, parts: Sequence[Part], within: TextOption, given: tuple[Expr, ...]) -> Iterator[Probe]:
        for part in parts:
            if isinstance(part, Alternatives):
                yield from self._options(part, within, given)
            elif isinstance(part, str):
                continue
            elif part.name in self._program.phrases:
                yield from self.of(self._program.phrases[part.name], given)
            else:
                yield from self._faults(self._program.variables[part.name].formula, given)
                for case in part.cases:
                    yield from self._in(case.parts, within, given)

    def _faults(self, expr: Expr | None, given: tuple[Expr, ...]) -> Iterator[Probe]:
        return (Probe(fault, Division(self._path)) for fault in division_faults(expr or TRUE, *given))

    def _options(self, found: Alternatives, within: TextOption, given: tuple[Expr, ...]) -> Iterator[Probe]:
        test = self._program.text_tests[found.test] if found.test else None
        yield from self._faults(test, given)
        for index, option in enumerate(found.options):
            if test is not None:
                shown = (*given, Negation(test) if index else test)
            elif found.style == "shuffle":
                shown = given
            else:
                # A cycle is taken to be able to show an option at any later time too, so "never" stays true.
                is_open_ended = found.style == "cycle" or (
                    found.style == "order" and option is found.options[-1]
                )
                showing = Constant(index + 1)
                shown = (
                    *given,
                    Binary("greater_or_equal" if is_open_ended else "equals", self._counter, showing),
                )
            label = TextOption(within.key, found.number, index, within)
            if any(option.parts):
                yield Probe(Chain(True, shown), label)
            yield from self._in(option.parts, label, shown)
