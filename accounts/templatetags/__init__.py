"""Provide the template tags that put a reader's buttons on other apps' pages."""
