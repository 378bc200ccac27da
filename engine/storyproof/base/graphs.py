"""Reach and loops. A graph library takes longer to build its graph than these take to answer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

Links = Mapping[str, Sequence[str]]
Key = TypeVar("Key")


def reversed_links(links: Links) -> dict[str, list[str]]:
    into: dict[str, list[str]] = {key: [] for key in links}
    for source, targets in links.items():
        for target in targets:
            into[target].append(source)
    return into


def reach(
    links: Mapping[Key, Iterable[Key]], sources: Iterable[Key], seen: set[Key] | None = None
) -> list[Key]:
    """The search stops at nodes that are in `seen`, and adds the nodes that it finds to it."""
    seen = set() if seen is None else seen
    found = [source for source in sources if source not in seen]
    seen.update(found)
    for key in found:
        for target in links[key]:
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def loops(links: Links, into: Links) -> Iterator[set[str]]:
    """The strongly connected components that have a cycle, by Kosaraju's method."""
    finished, seen = [], set[str]()
    stack = [("", iter(links))]
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, iter(links[target])))
                break
        else:
            finished.append(stack.pop()[0])
    seen.clear()
    for key in reversed(finished[:-1]):
        if key not in seen and (len(found := reach(into, [key], seen)) > 1 or key in links[key]):
            yield set(found)
