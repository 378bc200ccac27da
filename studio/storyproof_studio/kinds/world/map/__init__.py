"""The map of a world: painting it, and watching it run."""
