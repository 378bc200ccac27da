"""A story's Data view: variables, achievements and the cast."""
