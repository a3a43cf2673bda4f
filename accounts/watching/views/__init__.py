"""Serve the watchlist's pages and buttons."""
