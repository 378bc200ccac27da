"""A writer's text: placeholders, plurals and emphasis."""
