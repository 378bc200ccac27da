"""Culture packs: another language, voice or setting on the same mechanics."""
