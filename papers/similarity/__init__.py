"""Measure how alike papers are. `features`, `index` and `ranking` need no database."""
