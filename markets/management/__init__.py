"""Provide the `markets` app's management commands."""
