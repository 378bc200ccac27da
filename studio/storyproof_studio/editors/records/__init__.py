"""Variables, achievements, the cast and the campaign's details."""
