"""The editors, panels and commands of a simulation."""
