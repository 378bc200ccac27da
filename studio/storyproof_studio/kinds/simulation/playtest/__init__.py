"""Playtesting a simulation, a week at a time."""
