"""A story as a script: a second view of its records, which prints any node and parses to a patch."""
