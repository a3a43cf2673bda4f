"""Serve a reader's settings pages, and export all their data."""
