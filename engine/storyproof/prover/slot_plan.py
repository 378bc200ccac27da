"""Which slots a program's states need, and how wide each must be."""

from collections import defaultdict
from collections.abc import Iterable

from storyproof.base.graphs import reach
from storyproof.base.identifiers import unique
from storyproof.expressions.tree import Constant, Ref
from storyproof.narrative.analysis import Net, Usage
from storyproof.narrative.program import COUNTERS, ENDING, PICKED, ROLLED, VARIABLE, Add, Program, Set
from storyproof.prover.domains import FLAG, Domain, computed_domain, number_domain
from storyproof.prover.logic import relation_flag
from storyproof.prover.stations import STACK

# Whether an action has been taken, and how many pass-through moves in a row have been made.
BEGUN, DEPTH = Ref("begun"), Ref("depth")


def text_values(program: Program, usage: Usage) -> tuple[str, ...]:
    """Every text that the story sets or asks for, and first one that stands for all others."""
    names = {name for name, variable in program.stored.items() if variable.value_type.name == "text"}
    values: list[object] = [program.variables[name].initial for name in names]
    for constants in (usage.reads, usage.operands):
        values += [value for name in names for value in constants.get(Ref(VARIABLE, name), ())]
    sets = (
        op
        for op in usage.changes
        if isinstance(op, Set) and op.ref.scope == VARIABLE and op.ref.name in names
    )
    values += [op.value.value for op in sets if isinstance(op.value, Constant)]
    known = {value for value in values if isinstance(value, str)}
    return unique("anyone", {text.lower() for text in known}).title(), *sorted(known)


def variable_refs(program: Program) -> list[Ref]:
    """A set has a slot for each member."""
    return [
        Ref(VARIABLE, name, member)
        for name, variable in sorted(program.stored.items())
        for member in (variable.values if isinstance(variable.initial, tuple) else ("",))
    ]


def domains_for(
    program: Program, usages: Iterable[Usage], flags: Iterable[Ref], texts: tuple[str, ...]
) -> dict[Ref, Domain]:
    """Numbers first, then flags in the order in which the story meets them. That keeps BDDs small."""
    constants: defaultdict[Ref, set[int | str]] = defaultdict(set)
    operands: defaultdict[Ref, set[int | str]] = defaultdict(set)
    changes: defaultdict[Ref, list[Net]] = defaultdict(list)
    partners: defaultdict[Ref, list[Ref]] = defaultdict(list)
    refs: dict[Ref, None] = {}
    for usage in usages:
        for ref, values in usage.reads.items():
            refs[ref] = None
            constants[ref] |= values
        for op in usage.changes:
            refs[op.ref] = None
            changes[op.ref].append(op)
        if usage.groups:
            for ref, values in usage.operands.items():
                operands[ref] |= values
            refs |= dict.fromkeys(map(relation_flag, usage.relations))
            for group in usage.groups:
                for ref in group:
                    partners[ref] += [other for other in group if other.scope != ROLLED]
    refs |= dict.fromkeys((*flags, *variable_refs(program)))
    refs.pop(ENDING, None)

    def numbers(values: Iterable[object]) -> set[int]:
        return {value for value in values if type(value) is int}

    def assigned(ref: Ref) -> set[int]:
        return numbers(
            op.value.value for op in changes[ref] if isinstance(op, Set) and isinstance(op.value, Constant)
        )

    def starts(ref: Ref) -> set[int]:
        return assigned(ref) | numbers([program.variables[ref.name].initial if ref.scope == VARIABLE else 0])

    def computed(ref: Ref, low: int | None, high: int | None) -> Domain:
        # Numbers that are worked out from each other share what their windows must hold.
        marks = {
            mark
            for other in reach(partners, [ref])
            for mark in (*starts(other), *numbers(constants[other] | operands[other]))
        }
        return computed_domain(low, high, marks, numbers(constants[ref]))

    def domain(ref: Ref) -> Domain:
        compared = numbers(constants[ref])
        if ref.scope in COUNTERS:
            if ref in partners:
                return computed(ref, 0, None)
            return (
                number_domain(0, None, [0], [1], compared)
                if max(compared, default=0)
                else Domain(1, cut_above=True)
            )
        if ref.scope in (ROLLED, PICKED, STACK.scope):
            values = assigned(ref) if ref.scope == ROLLED else starts(ref)
            low, high = min(values, default=0), max(values, default=0)
            return Domain(high - low, low, low=low, high=high)
        if (
            ref.scope != VARIABLE
            or ref.part
            or isinstance((variable := program.variables[ref.name]).initial, bool)
        ):
            return FLAG
        if isinstance(variable.initial, str):
            return Domain(len(variable.values or texts) - 1, names=variable.values or texts)
        if ref in partners:
            return computed(ref, variable.low, variable.high)
        amounts = [op.amount for op in changes[ref] if isinstance(op, Add)]
        return number_domain(variable.low, variable.high, starts(ref), amounts, compared)

    domains = {ref: domain(ref) for ref in refs}
    # Sets with the same members usually trade them, so each member's flags stand side by side.
    members: dict[str, int] = {}
    places = {
        ref: members.setdefault(ref.part, place) if ref.scope == VARIABLE and ref.part else place
        for place, ref in enumerate(domains)
    }
    # The call stack comes first of all, since it decides which of the rest matter.
    return dict(
        sorted(domains.items(), key=lambda item: (item[0] != STACK, item[1].top <= 1, places[item[0]]))
    )
