"""What every kind of game shares. It knows no kind, and touches no clock, file or network."""
