"""Which slots a program's states need, and how wide each must be."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from storyproof.expressions.tree import Constant, Ref
from storyproof.narrative.analysis import Net, Usage
from storyproof.narrative.program import COUNTERS, ENDING, SETTLE_GUARD, VARIABLE, Add, Program, Set
from storyproof.prover.domains import FLAG, Domain, computed_domain, number_domain
from storyproof.prover.logic import relation_flag

# Whether an action has been taken, and how many pass-through moves in a row have been made.
BEGUN, DEPTH = Ref("begun"), Ref("depth")


def domains_for(program: Program, usages: Iterable[Usage], flags: Iterable[Ref]) -> dict[Ref, Domain]:
    """Numbers first, then flags in the order in which the story meets them. That keeps BDDs small."""
    constants: defaultdict[Ref, set[int]] = defaultdict(set)
    changes: defaultdict[Ref, list[Net]] = defaultdict(list)
    computed: set[Ref] = set()
    refs: dict[Ref, None] = {}
    for usage in usages:
        for ref, numbers in usage.reads.items():
            refs[ref] = None
            constants[ref] |= numbers
        for op in usage.changes:
            refs[op.ref] = None
            changes[op.ref].append(op)
        if usage.computed or usage.relations:
            computed |= usage.computed
            refs |= dict.fromkeys(map(relation_flag, usage.relations))
    refs |= dict.fromkeys((*flags, *(Ref(VARIABLE, name) for name in sorted(program.variables))))
    refs.pop(ENDING, None)

    def starts(ref: Ref) -> set[int]:
        values = [
            op.value.value for op in changes[ref] if isinstance(op, Set) and isinstance(op.value, Constant)
        ]
        values.append(program.variables[ref.name].initial if ref.scope == VARIABLE else 0)
        return {value for value in values if type(value) is int}

    # Computed numbers can take each other's values, so they share what their windows must hold.
    marks = {mark for ref in computed for mark in (*starts(ref), *constants[ref])}

    def domain(ref: Ref) -> Domain:
        if ref.scope in COUNTERS:
            if ref in computed:
                return computed_domain(0, None, marks)
            if max(constants[ref], default=0):
                return number_domain(0, None, [0], [1], constants[ref])
            return Domain(1, cut_above=True)
        if ref.scope != VARIABLE or isinstance((variable := program.variables[ref.name]).initial, bool):
            return FLAG
        if variable.values:
            return Domain(len(variable.values) - 1, names=variable.values)
        if ref in computed:
            return computed_domain(variable.low, variable.high, marks)
        amounts = [op.amount for op in changes[ref] if isinstance(op, Add)]
        return number_domain(variable.low, variable.high, starts(ref), amounts, constants[ref])

    domains = {ref: domain(ref) for ref in refs}
    return dict(sorted(domains.items(), key=lambda item: item[1].top <= 1))


def guard_risks(through: Mapping[str, tuple[str, ...]]) -> set[str]:
    """The pass-through blocks that are linked to a loop of them, or to a run that trips the guard."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(
        (key, target) for key, targets in through.items() for target in targets if target in through
    )

    def is_risky(part: "nx.DiGraph[str]") -> bool:
        return not nx.is_directed_acyclic_graph(part) or nx.dag_longest_path_length(part) + 1 >= SETTLE_GUARD

    if not is_risky(graph):
        return set()
    return {
        key
        for part in nx.weakly_connected_components(graph)
        if is_risky(graph.subgraph(part))
        for key in part
    }
