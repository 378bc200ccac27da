"""A campaign as a SugarCube story."""
