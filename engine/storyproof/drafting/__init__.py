"""A model proposes, the validator judges, and the writer decides."""
