"""The streak game: a client of the engine's native protocol, with no rules of its own.

`cli` opens a `session`, which joins the `engine` to the `store`. `plain` and `screen` are its two faces.
"""
