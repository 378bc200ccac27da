"""Writing the selected node."""
