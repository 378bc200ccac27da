"""The `storyproof` command: a thin client of the engine."""
