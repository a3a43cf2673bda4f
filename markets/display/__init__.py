"""Lay out charts and write CSV files."""
