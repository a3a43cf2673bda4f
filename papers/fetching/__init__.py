"""Fetching arXiv's listings. `sweep.fetch_due` is the way in; docs/fetching.md has the rules."""
