"""Adding a draft from another program to the open story."""
