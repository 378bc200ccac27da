"""Conditions and expressions: their records, their typed form, their syntax and their values."""
