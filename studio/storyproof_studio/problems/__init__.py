"""The checker's findings, and their fixes."""
