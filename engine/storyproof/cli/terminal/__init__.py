"""The terminal player, a thin client of `Games`."""
