"""The nodes that the writer has visited, with back and forward as in a browser."""

from collections.abc import Container

_MOST = 200


class NavigationHistory:
    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._at = -1

    def arrive(self, node_id: str | None) -> None:
        if node_id is not None and self._nodes[self._at : self._at + 1] != [node_id]:
            self._nodes = [*self._nodes[: self._at + 1], node_id][-_MOST:]
            self._at = len(self._nodes) - 1

    def follow_rename(self, old: str, new: str) -> None:
        self._nodes = [new if node == old else node for node in self._nodes]

    def latest_first(self) -> list[str]:
        """The visited nodes, without the current one."""
        here = self._nodes[self._at] if self._nodes else None
        return [node for node in reversed(self._nodes) if node != here]

    def beside(self, by: int, here: str | None, existing: Container[str]) -> int | None:
        """Where a step back (-1) or forward (1) would lead. Deleted nodes are skipped."""
        first = self._at + (by if by > 0 or here is not None else 0)
        steps = range(first, len(self._nodes) if by > 0 else -1, by)
        return next((at for at in steps if self._nodes[at] in existing and self._nodes[at] != here), None)

    def step(self, by: int, here: str | None, existing: Container[str]) -> str | None:
        if (at := self.beside(by, here, existing)) is None:
            return None
        self._at = at
        return self._nodes[at]
