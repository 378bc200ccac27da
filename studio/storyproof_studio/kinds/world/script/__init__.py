"""The Script panel: a tester's steps, and running and recording them."""
