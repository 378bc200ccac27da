"""The records and the words of an adventure. Its rules are in `modules.adventure`."""
