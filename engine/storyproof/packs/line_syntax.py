"""What a line prints and chooses its words by, so that a translation can be compared with its source."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from storyproof.text.placeholders import Alternatives, Part, branches, template

# A quoted value, which is no name, or a name such as `coins` or `visited.quay`.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?:var\.)?([\w.]+)')


@dataclass
class Syntax:
    printed: set[str] = field(default_factory=set)
    selected: set[str] = field(default_factory=set)
    # The variables of its plurals and selects.
    chosen_by: set[str] = field(default_factory=set)
    # Each condition, with what it asks about.
    tests: dict[str, set[str]] = field(default_factory=dict)
    varies: bool = False

    @property
    def named(self) -> set[str]:
        return self.printed | self.chosen_by

    @property
    def tested(self) -> set[str]:
        return set().union(*self.tests.values())


def syntax_of(text: str, variables: Container[str]) -> Syntax:
    syntax = Syntax()

    def read(parts: list[Part]) -> None:
        for part in parts:
            if isinstance(part, str):
                continue
            if not isinstance(part, Alternatives):
                (syntax.chosen_by if part.cases else syntax.printed).add(part.name)
                syntax.selected |= {part.name} if part.style == "select" else set()
            elif part.test:
                words = _TOKEN.findall(part.test)
                syntax.tests[part.test] = {
                    word for word in words if word in variables or "." in word or word in ("turn", "ending")
                }
            else:
                syntax.varies |= part.style == "once" or len(part.options) > 1
            for branch in branches(part):
                read(branch.parts)

    read(template(text).parts)
    return syntax
