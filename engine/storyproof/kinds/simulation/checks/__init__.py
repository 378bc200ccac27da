"""Tiers 1 and 2 for a simulation."""
