"""The simulation kind: a life, planned and lived a week at a time."""
