"""The one validator, and the checks that every kind shares."""
