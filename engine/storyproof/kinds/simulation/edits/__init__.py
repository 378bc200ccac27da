"""The edits of a simulation."""
