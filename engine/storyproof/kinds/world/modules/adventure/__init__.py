"""The modules of adventure worlds: a player, items, people and quests."""
