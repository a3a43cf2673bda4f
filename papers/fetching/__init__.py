"""Fetch arXiv's listings. Start at `sweep.fetch_due`; docs/operators/fetching.md has the rules."""
