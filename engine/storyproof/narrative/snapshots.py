"""A story's state from its snapshot. No message here names a variable or a node: players read them."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, Strict, ValidationError
from rpds import HashTrieMap, HashTrieSet

from storyproof.base.errors import ContentError
from storyproof.base.limits import MAX_CALL_DEPTH
from storyproof.base.rng import Dice
from storyproof.expressions.tree import Ref
from storyproof.expressions.value_types import Held
from storyproof.model.envelope import Migration
from storyproof.model.records import Many, Record, Scalar, same
from storyproof.narrative.interpreter import Turn, open_choices
from storyproof.narrative.program import INSIDE, PICKED, SEEN, Choose, Declaration, End, Program, node_of
from storyproof.narrative.resuming import gate_before, last_read, may_return
from storyproof.narrative.state import FIRST_BLOCK, Frame, StoryState

_Count = Annotated[int, Field(ge=0)]


class _Snapshot(Record):
    current_node_id: str
    variables: dict[str, Scalar | Many[str]]
    turn: _Count
    visited_counts: dict[str, _Count]
    unlocked_achievements: Many[str]
    ending_id: str | None = None
    taken_choices: Many[Annotated[Many[str], Field(min_length=2, max_length=2)]] = ()
    # The id of the step at which it waits, if that is not its node's own way out.
    step: str = ""
    # Each is the node that was called, the caller, and the id of the call.
    calls: Annotated[
        Many[Annotated[Many[str], Field(min_length=3, max_length=3)]], Field(max_length=MAX_CALL_DEPTH)
    ] = ()
    memory: Many[Annotated[tuple[str, str, str, _Count], Strict(False)]] = ()


def restored(program: Program, snapshot: Any) -> StoryState:
    """A snapshot fits the story if migrating it would change nothing."""
    saved = _read(snapshot)
    state = _carried(program, saved, Migration(from_version=""))
    state.block = _key(program, saved.current_node_id, saved.step)
    state.calls = tuple(Frame(callee, _key(program, caller, call)) for callee, caller, call in saved.calls)
    if all(key in program.blocks for key in (state.block, *(frame.resume for frame in state.calls))):
        block = program.blocks[state.block]
        state.ending = block.exit.ending if isinstance(block.exit, End) else None
        if block.is_stop and _is_same(_read(state.snapshot()), saved):
            return state
    raise ContentError("The saved state does not fit this story.")


def migrated(program: Program, snapshot: Any, migration: Migration, dice: Dice) -> StoryState:
    saved = _read(snapshot)
    state, node_id = _carried(program, saved, migration), _landing(program, saved, migration)
    if node_id not in state.visited:
        state.visited = state.visited.insert(node_id, 1)
    state.block = _surviving(program, state, node_id, saved.step)
    if (
        saved.step
        and isinstance(program.blocks[state.block].exit, Choose)
        and not open_choices(program, state)
    ):
        state.block = gate_before(program, state.block)
    state.calls = _frames(program, state, saved, migration)
    # The block may be one that a game only passes through.
    turn = Turn(program, state)
    if not turn.settle(program.blocks[state.block].exit, dice):
        raise ContentError("From where it stands, the story now goes round in a circle.")
    for move in turn.state.moves[:1]:
        move.before.is_resumed = True
    return turn.state


def _read(snapshot: Any) -> _Snapshot:
    try:
        return _Snapshot.model_validate(snapshot)
    except ValidationError:
        raise ContentError("The saved state is damaged.") from None


def _is_same(one: _Snapshot, other: _Snapshot) -> bool:
    return one == other and all(same(value, other.variables[name]) for name, value in one.variables.items())


def _renamed(names: Mapping[str, str] | None, name: str) -> str:
    return (names or {}).get(name, name)


def _landing(program: Program, saved: _Snapshot, migration: Migration) -> str:
    if (node_id := _renamed(migration.node_map, saved.current_node_id)) in program.blocks:
        return node_id
    ending = saved.ending_id and _renamed(migration.ending_map, saved.ending_id)
    for key in sorted(program.blocks):
        if isinstance(exit := program.blocks[key].exit, End) and exit.ending == ending:
            return node_of(key)
    raise ContentError("The scene where it stands is no longer in the story.")


def _carried(program: Program, saved: _Snapshot, migration: Migration) -> StoryState:
    """All but where it stands. What is gone is left behind, and what is new starts as in a new game."""
    nodes, renames = program.blocks, migration.variable_map or {}
    # A renamed variable wins over a removed one whose name it took.
    values = {name: value for name, value in saved.variables.items() if name not in renames}
    values |= {renames[name]: value for name, value in saved.variables.items() if name in renames}
    variables = {
        name: _fitted(variable, values.get(name), (migration.value_map or {}).get(name))
        for name, variable in program.stored.items()
    }
    visited = Counter[str]()
    for old, count in saved.visited_counts.items():
        if (new := _renamed(migration.node_map, old)) in nodes:
            visited[new] += count
    known = {rule.id for rule in program.achievements}
    earned = dict.fromkeys(
        _renamed(migration.achievement_map, achievement) for achievement in saved.unlocked_achievements
    )
    memory = {
        Ref(scope, _renamed(migration.node_map, name) if scope == PICKED else name, part): count
        for scope, name, part, count in saved.memory
        if scope in (SEEN, PICKED)
    }
    return StoryState(
        program.start,
        HashTrieMap(variables),
        saved.turn,
        HashTrieMap(dict(visited)),
        HashTrieMap(
            {achievement: place for place, achievement in enumerate(filter(known.__contains__, earned))}
        ),
        HashTrieSet(
            (new, choice)
            for old, choice in saved.taken_choices
            if (new := _renamed(migration.node_map, old)) in nodes
        ),
        memory=HashTrieMap(memory),
    )


def _key(program: Program, node_id: str, label: str) -> str:
    """The key of the block that a snapshot names. A node with no steps is its own way out."""
    key = f"{node_id}{INSIDE}{label}"
    return node_id if label == FIRST_BLOCK or not (label or key in program.blocks) else key


def _surviving(program: Program, state: StoryState, node_id: str, label: str) -> str:
    """The block of a step after an edit. A label that is only a number means nothing by then."""
    key = _key(program, node_id, label)
    return key if INSIDE not in label and key in program.blocks else last_read(program, state, node_id)


def _frames(program: Program, state: StoryState, saved: _Snapshot, migration: Migration) -> tuple[Frame, ...]:
    frames = []
    for callee, caller, call in saved.calls:
        if (node_id := _renamed(migration.node_map, caller)) in program.blocks:
            resume = _surviving(program, state, node_id, call)
            frames.append(Frame(_renamed(migration.node_map, callee), resume))
    is_stranded = saved.calls and _renamed(migration.node_map, saved.calls[0][1]) not in program.blocks
    if is_stranded and may_return(program, frames[0].resume if frames else state.block):
        raise ContentError("The scene that it would go back to is no longer in the story.")
    return tuple(frames)


def _fitted(variable: Declaration, value: Held | None, renames: Mapping[str, str] | None) -> Held:
    if isinstance(value, tuple) and isinstance(variable.initial, tuple):
        value = variable.clamped(tuple(_renamed(renames, member) for member in value))
    value = _renamed(renames, value) if isinstance(value, str) else value
    if value is None or not variable.value_type.accepts(value):
        value = variable.initial
    fitted: Held = variable.clamped(value)
    return fitted
