"""The streak game: it speaks to the engine through `konane_client`, and has no rules of its own.

`cli` opens a `session`, which joins the `engine` to the `store`. `plain` and `screen` are its two faces.
"""
