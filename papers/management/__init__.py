"""Provide the `papers` app's management commands."""
