"""The inside of the run that is being played."""
