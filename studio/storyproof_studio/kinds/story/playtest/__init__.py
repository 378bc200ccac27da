"""Playing the story in place."""
