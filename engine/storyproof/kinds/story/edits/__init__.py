"""The edits of a story. Each is a pure function from content to a `Patch`."""
