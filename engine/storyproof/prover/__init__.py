"""What a player of a story program can reach, with a route for each yes and a proof for each never."""
