"""The world-graph kind: space, ticks and agents."""
