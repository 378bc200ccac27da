"""A heading and the lines under it as a node. Its last lines say which kind it is."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from storyproof.kinds.story.schema import (
    AutoNode,
    BranchNode,
    Case,
    Choice,
    ChoiceNode,
    EndingNode,
    Node,
    Otherwise,
    Passage,
    RandomNode,
    ReturnNode,
    Transition,
)
from storyproof.kinds.story.script.identities import PartIds, TextKeys
from storyproof.kinds.story.script.logic import TypedLogic
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import CHOICE, EFFECTS, TARGET, Mark
from storyproof.kinds.story.script.outline import Item
from storyproof.kinds.story.script.step_parsing import StepParser, is_well_formed, with_numbers

# The signs that make a kind of node, wherever they stand among its outermost lines.
_KINDS = {
    "@end": "ending",
    "@chance": "random",
    "@when": "branch",
    "@otherwise": "branch",
    "@offer": "choice",
}
_ONLY_ONE = ("@end", "@otherwise")


class NodeParser:
    def __init__(self, names: ScriptNames, logic: TypedLogic, keys: TextKeys, marks: list[Mark]) -> None:
        self._names, self._logic, self._keys, self._marks = names, logic, keys, marks

    def node(self, node_id: str, heading: Item, end: int, old: Node | None) -> Node:
        """`end` is the index of the first line after it."""
        ids = PartIds(old, self._marks[heading.index + 1 : end])
        parser = StepParser(node_id, self._names, self._logic, self._keys, ids, self._marks)
        kind, exits, body = _split(heading.children)
        text_key, body = self._own_text(node_id, heading, body, parser)
        self._marks[heading.index] = Mark(text_key, node_id)
        known = {passage.text_key for passage in (old and old.passages) or ()}
        first = list(
            takewhile(lambda item: item.mark.key in known and not (item.sign or item.statement.tags), body)
        )
        lines = map(parser.line, first)
        passages = tuple(
            Passage(text_key=line.text_key, when=line.when, speaker=line.speaker) for line in lines
        )
        options = heading.statement.options
        shared = {
            "id": node_id,
            "kind": kind,
            "text_key": text_key,
            "passages": passages or None,
            "on_enter": self._logic.effects(options.get(EFFECTS)),
            "steps": parser.steps(body[len(first) :]) or None,
            "parameters": tuple(filter(None, map(str.strip, options.get("takes", "").split(",")))) or None,
            "entry": "entry" in options or None,
        }
        return self._of_kind(shared, exits, parser)

    def _own_text(
        self, node_id: str, heading: Item, body: list[Item], parser: StepParser
    ) -> tuple[str, list[Item]]:
        """A first line of plain narration is the node's own text, unless it is known to be another line."""
        key = heading.mark.key
        is_moved = key and any(item.mark.key == key for item in _all(body))
        if body and not (body[0].sign or any(body[0].statement[2:])):
            first = body[0]
            if first.mark.key == key or not (first.mark.key or is_moved):
                first.mark, first.comments = Mark(key), heading.comments + first.comments
                return parser.text(first, "node", "text"), body[1:]
        key = self._keys.keep("" if is_moved else key, "", "node", node_id, "text")
        self._keys.comment(key, heading.comments)
        return key, body

    def _move(self, item: Item) -> dict[str, Any]:
        options = item.statement.options
        return {
            "effects": self._logic.effects(options.get(EFFECTS)),
            "goto": self._names.node(options.get(TARGET, "")),
        }

    def _of_kind(self, shared: dict[str, Any], exits: Sequence[Item], parser: StepParser) -> Node:
        kind = shared["kind"]
        if kind == "ending":
            _, words, _, options, _ = exits[0].statement
            return EndingNode.model_validate(
                shared | {"ending_id": words or shared["id"], "outcome": next(iter(options), None)}
            )
        if kind == "return":
            return ReturnNode(**shared)
        if kind == "auto":
            goto = self._names.node(exits[0].statement.words)
            return AutoNode(**shared, effects=self._move(exits[0])["effects"], goto=goto)
        if kind == "random":
            outcomes = (
                with_numbers(Transition(weight=1, **self._move(item)), weight=item.statement.words or None)
                for item in exits
                if item.statement.words or item.statement.options
            )
            return RandomNode(**shared, transitions=tuple(outcomes))
        if kind == "branch":
            whens = (item for item in exits if item.sign == "@when")
            cases = tuple(
                Case(when=self._logic.condition(item.statement.words), **self._move(item)) for item in whens
            )
            last = next((self._move(item) for item in exits if item.sign == "@otherwise"), {"goto": ""})
            return BranchNode(**shared, cases=cases, otherwise=Otherwise(**last))
        choices = (
            Choice(
                **parser.choice_fields(item),
                goto=self._move(item)["goto"],
                call="back" in item.statement.options or None,
            )
            for item in exits
            if item.sign == CHOICE
        )
        offers = (self._names.node(item.statement.words) for item in exits if item.sign == "@offer")
        return ChoiceNode(**shared, choices=tuple(choices), offers=tuple(offers) or None)


def _all(items: Sequence[Item]) -> list[Item]:
    return [found for item in items for found in (item, *_all(item.children))]


def _split(items: Sequence[Item]) -> tuple[str, list[Item], list[Item]]:
    """The node's kind, the lines of its way out, and the rest."""
    kind = next((_KINDS[item.sign] for item in items if item.sign in _KINDS and is_well_formed(item)), None)
    exits: list[Item] = []
    body: list[Item] = []
    for item in items:
        is_second = item.sign in _ONLY_ONE and any(other.sign == item.sign for other in exits)
        is_exit = kind and _KINDS.get(item.sign) == kind and is_well_formed(item) and not is_second
        (exits if is_exit else body).append(item)
    if kind is None and body and body[-1].sign in ("@go", "@return") and is_well_formed(body[-1]):
        return "auto" if body[-1].sign == "@go" else "return", body[-1:], body[:-1]
    if kind in (None, "choice"):
        last = list(takewhile(lambda item: item.sign == CHOICE, reversed(body)))[::-1]
        if any(TARGET in item.statement.options for item in last) and not any(item.children for item in last):
            return "choice", [*last, *exits], body[: -len(last)]
    return kind or "choice", exits, body
