"""The story as cards and links, on one custom canvas."""
