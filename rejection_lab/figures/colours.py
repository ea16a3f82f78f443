"""Colours by role. The browser looks each up in its theme; `@accept/0.3` adds an opacity."""

TARGET, ENVELOPE, ACCEPT, REJECT = "@target", "@envelope", "@accept", "@reject"
WRONG, EXTRA = "@wrong", "@extra"
INK, MUTED, GRID, CARD = "@ink", "@muted", "@grid", "@card"
