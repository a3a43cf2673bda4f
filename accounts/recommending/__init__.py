"""Rank the newest papers by what a reader saved, watches and dismissed."""
