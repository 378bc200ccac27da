"""Asking a model for a draft, and reviewing it."""
