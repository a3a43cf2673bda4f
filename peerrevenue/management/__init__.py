"""Provide the site's management commands, and the helpers that they share."""
