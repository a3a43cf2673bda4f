"""Offer the work related to a text, a paper, a tag or a selection, less what is already saved."""
