"""Provide small helpers that know nothing of papers, for every app to use."""
