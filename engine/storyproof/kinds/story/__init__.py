"""The story-graph kind: nodes of prose, joined by choices."""
