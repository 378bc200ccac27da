"""State, actions and ticks. It knows no module."""
