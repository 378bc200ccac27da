"""A parser for each story format. They all produce the types in `statements`."""
