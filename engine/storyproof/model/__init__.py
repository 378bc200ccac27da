"""Content as tables of records, and patches to it. It knows no kind of game."""
