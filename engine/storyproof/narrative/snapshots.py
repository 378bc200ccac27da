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
from storyproof.narrative.interpreter import Turn
from storyproof.narrative.program import INSIDE, PICKED, SEEN, Declaration, End, Program, node_of
from storyproof.narrative.state import Frame, StoryState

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
    state = _carried(program, saved, saved.current_node_id, Migration(from_version=""))
    block = program.blocks.get(state.block)
    state.ending = block.exit.ending if block and isinstance(block.exit, End) else None
    if not (block and block.is_stop) or not _is_same(_read(state.snapshot()), saved):
        raise ContentError("The saved state does not fit this story.")
    return state


def migrated(program: Program, snapshot: Any, migration: Migration, dice: Dice) -> StoryState:
    saved = _read(snapshot)
    state = _carried(program, saved, _landing(program, saved, migration), migration)
    if state.node not in state.visited:
        state.visited = state.visited.insert(state.node, 1)
    # The node may be one that a game only passes through.
    turn = Turn(program, state)
    if not turn.settle(program.blocks[state.block].exit, dice):
        raise ContentError("From where it stands, the story now goes round in a circle.")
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


def _carried(program: Program, saved: _Snapshot, node_id: str, migration: Migration) -> StoryState:
    """What the story no longer has is left behind, and what is new starts as it would in a new game."""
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
    frames = (
        Frame(
            _renamed(migration.node_map, callee),
            _block_at(program, _renamed(migration.node_map, caller), call, False),
        )
        for callee, caller, call in saved.calls
    )
    memory = {
        Ref(scope, _renamed(migration.node_map, name) if scope == PICKED else name, part): count
        for scope, name, part, count in saved.memory
        if scope in (SEEN, PICKED)
    }
    return StoryState(
        _block_at(program, node_id, saved.step, True),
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
        calls=tuple(frame for frame in frames if frame.resume in nodes and frame.callee in nodes),
        memory=HashTrieMap(memory),
    )


def _block_at(program: Program, node_id: str, step: str, is_stop: bool) -> str:
    """The block of a step. If the step is gone, a game goes on from its node's own way out."""
    key, way_out = f"{node_id}{INSIDE}{step}", f"{node_id}{INSIDE}"
    if INSIDE not in step and key in program.blocks and (program.blocks[key].is_stop or not is_stop):
        return key
    return way_out if way_out in program.blocks else node_id


def _fitted(variable: Declaration, value: Held | None, renames: Mapping[str, str] | None) -> Held:
    if isinstance(value, tuple) and isinstance(variable.initial, tuple):
        value = variable.clamped(tuple(_renamed(renames, member) for member in value))
    value = _renamed(renames, value) if isinstance(value, str) else value
    if value is None or not variable.value_type.accepts(value):
        value = variable.initial
    fitted: Held = variable.clamped(value)
    return fitted
