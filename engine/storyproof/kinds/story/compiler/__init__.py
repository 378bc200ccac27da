"""From a story's records to its program. This is the one place that says what a node or a step does."""
