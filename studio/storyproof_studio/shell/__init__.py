"""The window around the editors and panels."""
