"""One module a page. Each has `KEYS`, its link keys with their defaults, and `render`."""
