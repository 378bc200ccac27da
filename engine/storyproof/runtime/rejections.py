"""Why an action was rejected: a code for programs, and a message for the player."""

from dataclasses import dataclass

MESSAGES = {
    "session_ended": "The game has ended.",
    "unknown_action": "There is no such choice here.",
    "requirement_unmet": "You cannot do that yet.",
    "settle_guard_tripped": "The story goes round in a circle without ever stopping for a choice.",
}


@dataclass(frozen=True)
class Rejection:
    code: str
    message: str


def rejection(code: str, message: str = "") -> Rejection:
    """With no message, the game gives it the campaign's words for the code."""
    return Rejection(code, message)
