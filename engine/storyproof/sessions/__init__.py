"""Games that are played, recorded and played again."""
