"""The script editor, for one node and for a whole story."""
