"""A story's Data view: a page for each sort of thing that it declares, and its details."""
