"""Provide the template tags and filters that show prices on any app's pages."""
