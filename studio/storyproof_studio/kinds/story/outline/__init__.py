"""The nodes as a list."""
