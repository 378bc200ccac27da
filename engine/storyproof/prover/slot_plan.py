"""What a story's conditions and effects ask of a state: which slots it needs, and how wide."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from storyproof.expressions.conditions import Comparison, Condition
from storyproof.kinds.story.schema import Assign, Case, Choice, Effect, Node, PassThrough, Variable, ways
from storyproof.kinds.story.turn import SETTLE_GUARD, bounds
from storyproof.model.records import Record, Scalar, walk
from storyproof.prover.domains import Domain, number_domain

FLAG = Domain(1)
# Whether an action has been taken, and how many pass-through moves in a row have been made.
BEGUN, DEPTH = "begun", "depth"


@dataclass(frozen=True)
class Net:
    """What a list of effects comes to for one variable: a new value, or an amount to add."""

    name: str
    value: Scalar
    is_added: bool


def net_effects(effects: tuple[Effect, ...] | None, variables: Mapping[str, Variable]) -> list[Net]:
    nets: dict[str, Net] = {}
    for effect in effects or ():
        if isinstance(effect, Assign):
            nets[effect.var] = Net(effect.var, effect.value, False)
        else:
            before = nets.get(effect.var, Net(effect.var, 0, True))
            nets[effect.var] = Net(effect.var, int(before.value) + effect.amount, before.is_added)
    for name, net in nets.items():
        if not net.is_added and type(net.value) is int:
            low, high = bounds(variables[name])
            nets[name] = Net(name, min(max(net.value, low), high), False)
    return [net for net in nets.values() if not net.is_added or net.value]


@dataclass(frozen=True)
class Demands:
    """Of one node, or of the achievements."""

    comparisons: tuple[Comparison, ...]
    nets: tuple[Net, ...] = ()
    flags: tuple[str, ...] = ()


def spent_field(node_id: str, way: int) -> str:
    return f"spent.{way}.{node_id}"


def comparisons_in(conditions: Iterable[Record | None]) -> tuple[Comparison, ...]:
    return tuple(part for each in conditions if each for _, part in walk(each) if type(part) is Comparison)


def conditions_of(node: Node) -> Iterator[Condition | None]:
    yield from (passage.when for passage in node.passages or ())
    for way in ways(node):
        if type(way) is Choice:
            yield way.show_when
            yield way.requirements
        elif type(way) is Case:
            yield way.when


def demands_of(node_id: str, node: Node, variables: Mapping[str, Variable]) -> Demands:
    lists = (node.on_enter, *(way.effects for way in ways(node)))
    return Demands(
        comparisons_in(conditions_of(node)),
        tuple(net for effects in lists if effects for net in net_effects(effects, variables)),
        tuple(
            spent_field(node_id, index)
            for index, way in enumerate(ways(node))
            if type(way) is Choice and way.once
        ),
    )


def domains_for(demands: Iterable[Demands], variables: Mapping[str, Variable]) -> dict[str, Domain]:
    """Numbers first, then flags in the order in which the story meets them. That keeps BDDs small."""
    constants: defaultdict[str, set[int]] = defaultdict(set)
    nets: defaultdict[str, list[Net]] = defaultdict(list)
    fields: dict[str, None] = {}
    for each in demands:
        for comparison in each.comparisons:
            fields[comparison.field] = None
            values = comparison.value if type(comparison.value) is tuple else (comparison.value,)
            constants[comparison.field].update(value for value in values if type(value) is int)
        for net in each.nets:
            fields[f"var.{net.name}"] = None
            nets[net.name].append(net)
        if each.flags:
            fields |= dict.fromkeys(each.flags)
    fields |= dict.fromkeys(f"var.{name}" for name in sorted(variables))
    fields.pop("ending", None)

    def domain(field: str) -> Domain:
        prefix, _, name = field.partition(".")
        if prefix in ("turn", "visited"):
            return (
                number_domain(0, None, [0], [1], constants[field])
                if max(constants[field], default=0)
                else Domain(1, cut_above=True)
            )
        if prefix != "var" or (variable := variables[name]).type == "bool":
            return FLAG
        if variable.type == "enum":
            return Domain(len(variable.values or ()) - 1)
        starts = {int(variable.initial), *(int(net.value) for net in nets[name] if not net.is_added)}
        amounts = [int(net.value) for net in nets[name] if net.is_added]
        return number_domain(variable.min, variable.max, starts, amounts, constants[field])

    domains = {field: domain(field) for field in fields}
    return dict(sorted(domains.items(), key=lambda item: item[1].top <= 1))


def guard_risks(nodes: Mapping[str, Node]) -> set[str]:
    """The pass-through nodes that are linked up with a loop of them, or a run that trips the guard."""
    import networkx as nx

    through = {key: node for key, node in nodes.items() if isinstance(node, PassThrough)}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(
        (key, way.goto) for key, node in through.items() for way in ways(node) if way.goto in through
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
