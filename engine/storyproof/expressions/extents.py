"""How large a term or a text is once the names in it are written out, found without writing them out."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from storyproof.base.graphs import loops, reversed_links
from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH, MAX_EXPRESSION_SIZE
from storyproof.expressions.conditions import FIELD_READERS, Operation, Term, parts_of


class Extent(NamedTuple):
    size: int
    depth: int

    @property
    def excess(self) -> str | None:
        """Says which limit it is past, as the end of a sentence."""
        if self.size > MAX_EXPRESSION_SIZE:
            return f"has {self.size:,} parts, past the limit of {MAX_EXPRESSION_SIZE}"
        return f"nests past {DEPTH_LIMIT_TEXT}" if self.depth > MAX_DEPTH else None


def enclosing(inner: Iterable[Extent]) -> Extent:
    """The extent of one part that holds these."""
    sizes, depths = zip((0, 0), *inner, strict=True)
    return Extent(1 + sum(sizes), 1 + max(depths))


def term_extent(term: Term, formulas: Mapping[str, Extent]) -> Extent:
    """`formulas` has the extent of each named value, by its field."""
    if isinstance(term, FIELD_READERS) and term.field in formulas:
        return enclosing([formulas[term.field]])
    size, depth = enclosing([term_extent(part, formulas) for part in parts_of(term)])
    # Each sign of a long sum is a part, because each adds a level to what is compiled from it.
    return Extent(size + max(len(term.args) - 2, 0) if isinstance(term, Operation) else size, depth)


class Definitions:
    """Names that each stand for something, and may use each other."""

    def __init__(
        self, uses: Mapping[str, Iterable[str]], measure: Callable[[str, Mapping[str, Extent]], Extent]
    ) -> None:
        links = {name: sorted(uses.keys() & set(used)) for name, used in uses.items()}
        users = reversed_links(links)
        # For each name that depends on itself, all the names of its cycle.
        self.cycles = {name: cycle for cycle in loops(links, users) for name in cycle}
        # Those that are sound, each after all that it uses. The others are left out, so that only the name
        # at fault gets a finding, and not everything that uses it.
        self.extents: dict[str, Extent] = {}
        waiting = {name: len(links[name]) for name in links if name not in self.cycles}
        ready = [*self.cycles, *(name for name, count in waiting.items() if not count)]
        for name in ready:
            if name in waiting and not (extent := measure(name, self.extents)).excess:
                self.extents[name] = extent
            for user in waiting.keys() & users[name]:
                waiting[user] -= 1
                if not waiting[user]:
                    ready.append(user)
