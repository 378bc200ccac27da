"""Playing a simulation: a tester's run, and bots."""
