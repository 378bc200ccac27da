"""A parser for each story format. All give the statements of `form`."""
