"""The edits of a world."""
