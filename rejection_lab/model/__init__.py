"""What a link means: settings, solving and the cache. Nothing here draws."""
