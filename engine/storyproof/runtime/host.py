"""What the game around a story may do, and no player."""

from collections.abc import Iterable

from storyproof.model.records import Scalar
from storyproof.runtime.game import GameState, Step, advance
from storyproof.runtime.kind import HOST_ENTER, HOST_SET, Action


def set_action(name: str, value: Scalar | Iterable[str]) -> Action:
    """A set's members are put in a list, so that the action is plain JSON."""
    plain = sorted(value, key=str) if isinstance(value, Iterable) and not isinstance(value, str) else value
    return Action(HOST_SET, {"name": name, "value": plain})


def enter_action(node: str) -> Action:
    return Action(HOST_ENTER, {"node": node})


def set_value(state: GameState, name: str, value: Scalar | Iterable[str]) -> Step:
    """Sets a variable that is marked as set by the game. The story stays where it is."""
    return advance(state, set_action(name, value))


def enter(state: GameState, node: str) -> Step:
    """Starts a conversation at an entry node, even if the last one has ended or is still going on."""
    return advance(state, enter_action(node))
