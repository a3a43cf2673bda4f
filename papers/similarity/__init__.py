"""Measure how alike papers are. `index` and `ranking` need no database."""
