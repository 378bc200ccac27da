"""Why an action was rejected: a code for programs, and a message for the player."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rejection:
    code: str
    message: str


def rejection(code: str, message: str = "") -> Rejection:
    """With no message, the game gives it the campaign's words for the code."""
    return Rejection(code, message)
