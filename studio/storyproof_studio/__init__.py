"""The studio. Nothing in this package is public but the `storyproof-studio` command."""

from storyproof_studio.widgets.overrides import guard_overrides

guard_overrides()
