"""Weather, crops and the vehicles that work them."""
