"""Fields that are bound to a place in the document."""
