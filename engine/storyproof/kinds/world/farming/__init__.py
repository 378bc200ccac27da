"""The records and the words of fields. Their rules are in `modules/farming`."""
