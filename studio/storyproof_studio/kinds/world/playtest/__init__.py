"""Playtesting a world: the controls, what was clicked, the charts and the events."""
