"""One module a page. Each has `KEYS`, its link keys with their defaults, and `render(visit)`.

It may also have `follow(visit, edit)`, which says what else an edit changes.
"""
