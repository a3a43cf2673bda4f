"""Provide the helpers that every feature's views, API routes and admin pages share."""
