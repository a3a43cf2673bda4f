"""Readers, and all that belongs to them."""
