"""The studio. Nothing in this package is public but the `storyproof-studio` command."""
