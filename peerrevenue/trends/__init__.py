"""Show trends: the page, and the same chart as files."""
