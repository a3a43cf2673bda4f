"""Serve the pages, feeds and sitemaps about papers."""
