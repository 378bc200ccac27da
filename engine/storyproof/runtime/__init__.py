"""Playing a game of any kind: actions, states and views."""
