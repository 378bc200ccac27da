"""The edits that suit every kind. Each is a pure function from content to a `Patch`."""
