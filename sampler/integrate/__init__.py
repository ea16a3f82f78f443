"""The area under f, its moments and its CDF, each given only where bounds support it."""
