"""From a program to its `Model`. After an edit, only the blocks that changed are lowered again."""

from collections.abc import Mapping
from typing import Any

from storyproof.expressions.tree import Ref
from storyproof.narrative.analysis import Usage, usage_of_block, usage_of_tests
from storyproof.narrative.program import ACHIEVED, SETTLE_GUARD, Block, Program
from storyproof.prover.domains import Domain
from storyproof.prover.model import TRIPPED, Model
from storyproof.prover.order import Order
from storyproof.prover.points import Basis, PointMaker, Probe, latch_of, questions_of
from storyproof.prover.slot_plan import BEGUN, DEPTH, domains_for, guard_risks


class Lowering:
    def __init__(self) -> None:
        self._variables: object = None
        self._usages: dict[str, tuple[Block, Usage]] = {}
        self._shape: tuple[Any, Order, frozenset[str]] | None = None
        self._maker: PointMaker | None = None

    def model(self, program: Program, probe: Probe | None = None) -> Model:
        blocks = dict(program.blocks.items())
        variables = {
            name: (type(variable.initial), variable.initial, variable.values, variable.low, variable.high)
            for name, variable in program.variables.items()
        }
        if variables != self._variables:
            self._variables, self._usages, self._maker = variables, {}, None
        order, risky = self._graph(blocks, program.start)
        linked = {key: blocks[key] for key in order.points if key != TRIPPED}
        for key, block in linked.items():
            if key not in self._usages or self._usages[key][0] is not block:
                self._usages[key] = block, usage_of_block(block, program)
        achievements = tuple((rule.id, rule.test) for rule in program.achievements)
        flags = [Ref(ACHIEVED, name) for name, _ in achievements]
        flags += [] if blocks[program.start].is_stop else [BEGUN]
        flags += [
            latch_of(question) for key in sorted(risky) for question in questions_of(key, blocks[key], probe)
        ]
        others = usage_of_tests([*(test for _, test in achievements), *([probe.test] if probe else [])])
        domains = domains_for(program, [*(self._usages[key][1] for key in linked), others], flags)
        domains = {DEPTH: Domain(SETTLE_GUARD - 1), **domains} if risky else domains
        basis = Basis(domains, achievements, risky, probe)
        if self._maker is None or self._maker.basis != basis:
            self._maker = PointMaker(basis)
        return self._maker.model(program, linked, order)

    def _graph(self, blocks: Mapping[str, Block], start: str) -> tuple[Order, frozenset[str]]:
        links = {key: tuple([link.target for link in block.exit.links]) for key, block in blocks.items()}
        through = {key: links[key] for key, block in blocks.items() if not block.is_stop}
        shape = links, start, through.keys()
        if self._shape is None or self._shape[0] != shape:
            risky = guard_risks(through)
            order = Order({**links, TRIPPED: (), **{key: (*links[key], TRIPPED) for key in risky}}, start)
            self._shape = shape, order, frozenset(risky & order.loop_of.keys())
        return self._shape[1:]
