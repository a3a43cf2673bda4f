"""Provide the template tags for papers' cards, pagers, and featured and similar papers."""
