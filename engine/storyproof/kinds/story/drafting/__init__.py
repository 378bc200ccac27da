"""Drafts for a story."""
