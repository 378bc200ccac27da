"""The built-in formats. They are found by entry point, exactly as a stranger's would be."""
