"""Rank the newest papers for "For you", by what a reader saved, watches and dismissed."""
