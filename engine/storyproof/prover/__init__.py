"""Tier 3 for stories: what a player can reach, with a route for each yes and a proof for each never."""
