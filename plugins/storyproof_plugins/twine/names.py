"""Gives out unique names."""

from collections import Counter


class Names:
    def __init__(self, *taken: str, pattern: str = "{}_{}") -> None:
        self._taken, self._tries, self._pattern = set(taken), Counter[str](), pattern

    def new(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._tries[wanted] += 1
            name = self._pattern.format(wanted, self._tries[wanted] + 1)
        self._taken.add(name)
        return name
