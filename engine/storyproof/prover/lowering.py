"""From a program to its `Model`. After an edit, only the blocks that changed are lowered again."""

from collections.abc import Mapping
from typing import Any

from storyproof.expressions.tree import TRUE, Ref
from storyproof.narrative.analysis import Usage, usage_of_block, usage_of_tests
from storyproof.narrative.program import ACHIEVED, Block, Call, Input, Program, Return
from storyproof.prover.call_stacks import CallStacks
from storyproof.prover.domains import Domain
from storyproof.prover.guard_risks import guard_risks
from storyproof.prover.model import Model
from storyproof.prover.order import Order
from storyproof.prover.points import Basis, PointMaker, latch_of, questions_of
from storyproof.prover.slot_plan import BEGUN, DEPTH, domains_for, text_values
from storyproof.prover.stations import TRIPPED, Probe, Station, StationMaker, block_of

Probes = Mapping[str, tuple[Probe, ...]]


class Lowering:
    def __init__(self) -> None:
        self._variables: object = None
        self._made: dict[str, tuple[Block, tuple[Probe, ...], Mapping[str, Station]]] = {}
        self._usages: dict[str, tuple[Station, Usage]] = {}
        self._shape: tuple[Any, Order, frozenset[str]] | None = None
        self._maker: PointMaker | None = None

    def model(self, program: Program, probes: Probes | None = None) -> Model:
        """`probes` are more questions, by block. Raises `TooManyStacks`."""
        blocks, entries, probes = dict(program.blocks.items()), sorted(program.entries), probes or {}
        variables = {
            name: (
                type(variable.initial),
                variable.initial,
                variable.values,
                variable.bounds,
                variable.is_set_by_game,
            )
            for name, variable in program.stored.items()
        }
        if (variables, bool(entries)) != self._variables:
            self._variables, self._made, self._usages, self._maker = (variables, bool(entries)), {}, {}, None
        achievements = tuple((rule.id, rule.test) for rule in program.achievements)
        others = usage_of_tests(test for _, test in achievements)
        stacks, texts = CallStacks(blocks, [program.start, *entries]), _texts(program, blocks, probes, others)
        stations = self._stations(StationMaker(program, stacks, texts, entries), blocks, probes)
        order, risky = self._graph(program, blocks, stacks, stations)
        linked = {key: stations[key] for key in order.points if key != TRIPPED}
        for key, station in linked.items():
            if key not in self._usages or self._usages[key][0] is not station:
                self._usages[key] = station, _usage(station, program)
        flags = [Ref(ACHIEVED, name) for name, _ in achievements]
        flags += [] if blocks[program.start].is_stop else [BEGUN]
        flags += [latch_of(question) for key in sorted(risky) for question in questions_of(key, linked[key])]
        domains = domains_for(program, [*(self._usages[key][1] for key in linked), others], flags, texts)
        domains = {DEPTH: Domain(program.settle_guard - 1), **domains} if risky else domains
        basis = Basis(domains, achievements, risky)
        if self._maker is None or self._maker.basis != basis:
            self._maker = PointMaker(basis)
        return self._maker.model(program, linked, order)

    def _stations(
        self, maker: StationMaker, blocks: Mapping[str, Block], probes: Probes
    ) -> dict[str, Station]:
        """Those that are as they were stay the same objects, which is how their points are kept."""
        stations = maker.entry_stations()
        for key, block in blocks.items():
            known, own = self._made.get(key), probes.get(key, ())
            is_same = known is not None and known[0] is block and known[1] == own
            # These depend on the rest of the story too.
            if not is_same or isinstance(block.exit, Call | Return | Input) or maker.has_host:
                made = maker.stations(key, block, own)
                known = self._made[key] = (
                    known if is_same and known and known[2] == made else (block, own, made)
                )
            assert known
            stations.update(known[2])
        return stations

    def _graph(
        self,
        program: Program,
        blocks: Mapping[str, Block],
        stacks: CallStacks,
        stations: Mapping[str, Station],
    ) -> tuple[Order, frozenset[str]]:
        links = {key: tuple([arc.target for arc in station.arcs]) for key, station in stations.items()}
        through = {key for key, station in stations.items() if station.role == "through"}
        shape = links, program.start, through, program.settle_guard, stacks.numbers
        if self._shape is None or self._shape[0] != shape:
            risks = guard_risks(blocks, stacks, program.settle_guard)
            risky = {key for key in through if block_of(key) in risks} if risks else set()
            trips = {
                key: (*links[key], TRIPPED) for key in risky if any(arc.counts for arc in stations[key].arcs)
            }
            order = Order({**links, TRIPPED: (), **trips}, program.start)
            self._shape = shape, order, frozenset(risky & order.loop_of.keys())
        return self._shape[1:]


def _usage(station: Station, program: Program) -> Usage:
    tests = (*station.lines, *(arc.test for arc in station.arcs), *(probe.test for probe in station.probes))
    usage = usage_of_tests([test for test in tests if test is not TRUE])
    usage.add_ops(station.ops, program)
    for arc in station.arcs:
        usage.add_ops(arc.ops, program)
    return usage


def _texts(program: Program, blocks: Mapping[str, Block], probes: Probes, others: Usage) -> tuple[str, ...]:
    if all(variable.value_type.name != "text" for variable in program.stored.values()):
        return ()
    probed = usage_of_tests(probe.test for some in probes.values() for probe in some)
    return text_values(
        program,
        Usage.of_all([others, probed, *(usage_of_block(block, program) for block in blocks.values())]),
    )
