"""A tester's tools for a story: the debugger and autoplay."""
