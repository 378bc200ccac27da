"""Adding, removing and copying nodes, and changing their kind."""

from collections.abc import Collection
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import slug, unique
from storyproof.base.limits import MAX_NODES
from storyproof.base.wording import humanized
from storyproof.editing.migrations import GONE, note_renames
from storyproof.editing.references import renaming
from storyproof.editing.texts import add_text, drop_unused_texts, with_own_texts
from storyproof.expressions.conditions import AllOf
from storyproof.kinds.story.edits.layout import ROW_GAP
from storyproof.kinds.story.edits.positions import card_height
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    AskStep,
    AutoNode,
    BranchNode,
    CallStep,
    Case,
    Choice,
    ChoiceNode,
    ChoicesStep,
    EffectsStep,
    EndingNode,
    Node,
    NodeBase,
    Otherwise,
    PassThrough,
    RandomNode,
    ReturnNode,
    Transition,
    Way,
    ways,
)
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import NOTES, POSITIONS, NodeNote, Position, node_title, position
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import fields_of, rewrite, walk
from storyproof.model.text_keys import text_keys

UNTITLED = "New scene"


def added_nodes(patch: Patch) -> list[str]:
    return [entry.key for entry in patch.within(NODES) if entry.before is None]


def add_node(content: Content, title: str, corner: Position) -> Patch:
    work = WorkingCopy(content)
    create_node(work, title, corner)
    return work.patch()


def create_node(work: WorkingCopy, title: str, corner: Position, node_id: str | None = None) -> str:
    """Adds an empty choice node and gives its id, which is made from the title unless `node_id` is set."""
    _require_room(work, 1)
    wanted = node_id or slug(title, "scene")
    node_id = unique(wanted, work[NODES])
    text_key = add_text(work, "node", node_id, "text", "")
    work.put(NODES, node_id, ChoiceNode(id=node_id, kind="choice", text_key=text_key, choices=()))
    work.put(POSITIONS, node_id, corner)
    put_title(work, node_id, title if node_id == wanted else None)
    if len(work[NODES]) == 1:
        work.set(STORY.place("", "start_node_id"), node_id)
    return node_id


def put_title(work: WorkingCopy, node_id: str, title: str | None) -> None:
    is_implied = not title or humanized(title) == humanized(node_id)
    put_note(work, node_id, title=None if is_implied else title)


def put_note(work: WorkingCopy, node_id: str, **changes: Any) -> None:
    note = work[NOTES].get(node_id, NodeNote()).edited(**changes)
    work.put(NOTES, node_id, None if note == NodeNote() else note)


def mark_loop(content: Content, node_id: str, intended: bool) -> Patch:
    work = WorkingCopy(content)
    put_note(work, node_id, intended_loop=intended or None)
    return work.patch()


def dismiss_unconverted(content: Content, node_id: str, index: int) -> Patch:
    work, snippets = WorkingCopy(content), content[NOTES][node_id].unconverted or ()
    put_note(work, node_id, unconverted=(*snippets[:index], *snippets[index + 1 :]) or None)
    return work.patch()


def delete_nodes(content: Content, node_ids: Collection[str]) -> Patch:
    """Links to the nodes stay, as errors, so that no choice's words or conditions are lost."""
    work = WorkingCopy(content)
    for node_id in node_ids:
        for table in (NODES.name, POSITIONS.name, NOTES.name):
            work.set(Place(table, node_id), None)
    stopping_points = (node for node in node_ids if can_hold_a_save(content[NODES][node]))
    note_renames(work, "node", dict.fromkeys(stopping_points, GONE))
    drop_unused_texts(work, (key for node_id in node_ids for _, key in text_keys(content[NODES][node_id])))
    return work.patch()


def can_hold_a_save(node: Node) -> bool:
    """Whether a game can wait in the node: for the player, or for a call that it made to return."""
    if not isinstance(node, PassThrough | ReturnNode):
        return True
    return any(
        type(part) in (ChoicesStep, AskStep, CallStep) for step in node.steps or () for _, part in walk(step)
    )


def duplicate_nodes(content: Content, node_ids: Collection[str]) -> Patch:
    """The copies stand below the originals, and links among the originals become links among the copies."""
    work = WorkingCopy(content)
    _require_room(work, len(node_ids))
    nodes, taken, copies = content[NODES], set(content[NODES]), {}
    for node_id in sorted(node_ids):
        copies[node_id] = unique(f"{node_id}_copy", taken)
        taken.add(copies[node_id])
    corners = {node_id: content[POSITIONS].get(node_id) or position(0, 0) for node_id in copies}
    top = min((corner.y for corner in corners.values()), default=0)
    bottom = max((corner.y + card_height(nodes[node_id]) for node_id, corner in corners.items()), default=0)
    # Conditions keep asking about visits to the originals.
    relink = renaming(NODES.name, copies, ())
    for node_id, copy_id in copies.items():
        copy = with_own_texts(work, rewrite(nodes[node_id], relink), "node", copy_id)
        work.put(NODES, copy_id, copy.edited(id=copy_id))
        corner = corners[node_id]
        work.put(POSITIONS, copy_id, position(corner.x + ROW_GAP, corner.y + bottom - top + ROW_GAP))
        if note := content[NOTES].get(node_id):
            work.put(NOTES, copy_id, note.edited(title=note.title and f"{note.title} copy"))
    return work.patch()


def change_kind(content: Content, node_id: str, kind: str) -> Patch:
    """Keeps the prose, and as much of the ways out as the new kind can hold."""
    node = content[NODES][node_id]
    if node.kind == kind and not node.lacks("kind"):
        return Patch()
    work = WorkingCopy(content)
    changed = node.edited(kind=kind) if node.kind == kind else _as_kind(work, node_id, kind)
    work.put(NODES, node_id, changed)
    drop_unused_texts(work, {key for _, key in text_keys(node)} - {key for _, key in text_keys(changed)})
    return work.patch()


def _as_kind(work: WorkingCopy, node_id: str, kind: str) -> Node:
    node = work[NODES][node_id]
    own_fields = {alias for name, alias in fields_of(type(node)).items() if name not in fields_of(NodeBase)}
    flaws = tuple(flaw for flaw in node.flaws if flaw.name not in {*own_fields, "kind", ""})
    shared: dict[str, Any] = {name: getattr(node, name) for name in fields_of(NodeBase)}
    shared |= {"kind": kind, "flaws": flaws}
    exits = [way for way in ways(node) if way.goto or way.effects]
    moves: list[dict[str, Any]] = [{"goto": way.goto, "effects": way.effects} for way in exits]
    if kind == "ending":
        return EndingNode(**shared, ending_id=node_id, outcome="neutral")
    if kind == "return":
        # Effects that were sure to happen on the way out still do.
        last = (
            [EffectsStep(kind="effects", effects=node.effects)]
            if type(node) is AutoNode and node.effects
            else []
        )
        return (
            ReturnNode(**shared).edited(steps=(*(node.steps or ()), *last)) if last else ReturnNode(**shared)
        )
    if kind == "auto":
        # A choice that comes back is a side trip, so it is the way on only if there is no other.
        onward = (move for way, move in zip(exits, moves, strict=True) if not getattr(way, "call", None))
        return AutoNode(**shared, **next(iter((*onward, *moves)), {"goto": ""}))
    if kind == "random":
        return RandomNode(**shared, transitions=tuple(Transition(weight=1, **move) for move in moves))
    if kind == "branch":
        cases = tuple(
            Case(when=_gate(way) or AllOf(all=()), **move)
            for way, move in zip(exits[:-1], moves, strict=False)
        )
        return BranchNode(
            **shared, cases=cases, otherwise=Otherwise(**(moves[-1] if moves else {"goto": ""}))
        )
    choices: tuple[Choice, ...] = ()
    for way in exits:
        label = node_title(work, way.goto) if len(exits) > 1 and way.goto else "Continue"
        choices += (
            new_choice(work, node_id, choices, label, way.goto).edited(
                effects=way.effects, show_when=_gate(way)
            ),
        )
    return ChoiceNode(**shared, choices=choices)


def _gate(way: Way) -> Any:
    if not isinstance(way, Choice):
        return way.when if isinstance(way, Case) else None
    if way.show_when and way.requirements:
        return AllOf(all=(way.show_when, way.requirements))
    return way.show_when or way.requirements


def new_choice(
    work: WorkingCopy, node_id: str, siblings: tuple[Choice, ...], label: str, target: str
) -> Choice:
    steps = work.at(NODES.place(node_id, "steps")) or ()
    inner = {getattr(part, "id", "") for step in steps for _, part in walk(step)}
    choice_id = unique(slug(label, "choice"), inner | {choice.id for choice in siblings})
    return Choice(id=choice_id, label_key=add_text(work, "choice", node_id, choice_id, label), goto=target)


def _require_room(content: Content, count: int) -> None:
    if len(content[NODES]) + count > MAX_NODES:
        raise EditError(f"A story can have at most {MAX_NODES:,} nodes.")
