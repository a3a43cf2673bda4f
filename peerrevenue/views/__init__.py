"""Serve the pages that belong to no one app: the front page, banners and errors."""
