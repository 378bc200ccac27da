"""The editors, panels and commands of each kind of game. `kind_registry` lists them."""
