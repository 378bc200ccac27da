"""The saved playtests, and whether they still go as they did."""
