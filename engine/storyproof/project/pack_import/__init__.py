"""Taking a translator's file into a pack. Nothing is dropped, reverted or applied in silence."""
