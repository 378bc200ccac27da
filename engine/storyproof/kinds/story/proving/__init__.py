"""Tier 3 for a story: asking the prover, and putting its answers in the writer's terms."""
