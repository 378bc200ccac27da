"""The editors, panels and commands of each kind of game."""
