"""A package, so that it wins over the one of this name that spylls installs."""
