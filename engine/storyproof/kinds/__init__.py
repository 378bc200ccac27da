"""The kinds of game. None imports another, and `storyproof.registry` lists them."""
