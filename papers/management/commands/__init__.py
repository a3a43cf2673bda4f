"""Define the command that rebuilds the search index."""
