"""The built-in formats. They are found by entry point, exactly as third-party formats are."""
