"""The verdict in two dimensions, from boxes and from series towards the edges."""
