"""Serve the pages of groups."""
