"""Provide the `accounts` app's management commands."""
