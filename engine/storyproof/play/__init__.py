"""Games that are recorded and played again."""
