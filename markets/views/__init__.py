"""Serve the market's pages and their forms."""
