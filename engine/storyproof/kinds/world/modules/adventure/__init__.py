"""The modules of worlds to walk in: a player, things, people and quests."""
