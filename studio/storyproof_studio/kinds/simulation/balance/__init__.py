"""What bots make of a simulation."""
