"""Thousands of random games, as charts."""
