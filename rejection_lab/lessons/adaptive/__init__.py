"""The lesson on envelopes that tighten themselves."""
