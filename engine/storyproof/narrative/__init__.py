"""The story program and its interpreter. Nothing here knows a kind of node."""
