"""The parts of a Data view: pages of records, and the campaign's details."""
