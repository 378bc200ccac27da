"""Long work in a process of its own, which can be stopped at any moment."""
