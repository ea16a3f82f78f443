"""The verdict in one dimension, from interval arithmetic and series with remainders."""
