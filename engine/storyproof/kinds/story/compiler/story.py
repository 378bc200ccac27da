"""A whole story as a program, whose nodes are compiled when they are first needed."""

from collections.abc import ItemsView, Iterator, Mapping, Set
from functools import cached_property
from typing import Any

from storyproof.base.identity_cache import cached_by_identity
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.tree import Expr, Ref
from storyproof.kinds.story.compiler.nodes import compile_node
from storyproof.kinds.story.compiler.scope import StoryScope
from storyproof.kinds.story.schema import CAST, NODES, PHRASES, STORY, VARIABLES, Node, Variable
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.records import Path
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.narrative.program import (
    INSIDE,
    SETTLE_GUARD,
    VARIABLE,
    AchievementRule,
    Block,
    Declaration,
    Program,
    node_of,
)
from storyproof.text.placeholders import template


def compile_story(content: Content) -> Program:
    """The content must pass Tier 1. A node is compiled again only after an edit that concerns it."""
    story, scope = content.one(STORY), StoryScope(content)
    variables = {
        name: declaration(variable)._replace(formula=scope.read(Ref(VARIABLE, name)))
        if variable.formula
        else declaration(variable)
        for name, variable in content[VARIABLES].items()
    }
    achievements = (
        AchievementRule(
            record.id, compile_term(record.condition, scope), record.name_key, record.description_key
        )
        for record in story.achievements
    )
    return Program(
        story.start_node_id,
        _Blocks(content),
        variables,
        tuple(achievements),
        {name: character.name_key for name, character in content[CAST].items()},
        {name: phrase.text_key for name, phrase in content[PHRASES].items()},
        _TextTests(content),
        _Entries(content[NODES]),
        story.settle_guard or SETTLE_GUARD,
    )


def place_of(content: Content, block: str, path: Path) -> Place:
    """Where a part of a block was written. A shared choice was written in another node."""
    if path[:1] == ("offers",):
        return NODES.place(content.at(NODES.place(node_of(block), *path[:2])), *path[2:])
    return NODES.place(node_of(block), *path)


@cached_by_identity
def declaration(variable: Variable) -> Declaration:
    """Without its formula, which depends on other variables."""
    return Declaration(
        variable.initial,
        variable.values or (),
        variable.min,
        variable.max,
        variable.label_key if variable.visible else None,
        variable.value_keys or {},
        bool(variable.set_by_game),
    )


# For each node: its blocks, and the variables and shared choices that they were compiled with.
_compiled = cached_by_identity(lambda _: list[Any]())


class _Blocks(Mapping[str, Block]):
    def __init__(self, content: Content) -> None:
        self._content, self._nodes, self._scope = content, content[NODES], StoryScope(content)
        self._known: dict[str, Block] = {}

    def _of_node(self, node: Node) -> dict[str, Block]:
        cell = _compiled(node)
        kept = cell[0] if cell else None
        if kept is None or not self._scope.still_gives(*kept[1:]):
            scope = StoryScope(self._content)
            kept = compile_node(node, scope), scope.variables_used, scope.choices_used
            cell[:] = [kept]
        blocks: dict[str, Block] = kept[0]
        self._known |= blocks
        return blocks

    def __getitem__(self, key: str) -> Block:
        return self._known.get(key) or self._of_node(self._nodes[node_of(key)])[key]

    def __contains__(self, key: object) -> bool:
        if not isinstance(key, str) or INSIDE not in key:
            return key in self._nodes
        return node_of(key) in self._nodes and key in self._of_node(self._nodes[node_of(key)])

    @cached_property
    def _all(self) -> dict[str, Block]:
        return {key: block for node in self._nodes.values() for key, block in self._of_node(node).items()}

    def items(self) -> ItemsView[str, Block]:
        return self._all.items()

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


class _TextTests(Mapping[str, Expr]):
    def __init__(self, content: Content) -> None:
        self._content = content
        self._known: dict[str, Expr] = {}

    def __getitem__(self, text: str) -> Expr:
        if text not in self._known:
            self._known[text] = StoryScope(self._content).typed_test(text)
        return self._known[text]

    def __iter__(self) -> Iterator[str]:
        """Only those of the texts that take placeholders, since Tier 1 reads no other."""
        content, strings = self._content, self._content[STRINGS]
        if not any("{if" in text for text in strings.values()):
            return iter(())
        records = (*content[NODES].values(), *content[PHRASES].values(), *content.one(STORY).achievements)
        keys = (key for record in records for key in TEXT_FIELDS.values(record))
        found = (
            part for key in keys if "{if" in strings[key] for part in template(strings[key]).alternatives
        )
        return iter(dict.fromkeys(part.test for part in found if part.test))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Entries(Set[str]):
    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self._nodes = nodes

    def __contains__(self, key: object) -> bool:
        return key in self._nodes and bool(self._nodes[str(key)].entry)

    def __iter__(self) -> Iterator[str]:
        return (key for key, node in self._nodes.items() if node.entry)

    def __len__(self) -> int:
        return sum(1 for _ in self)
