"""The open project, and all that follows its edits."""
