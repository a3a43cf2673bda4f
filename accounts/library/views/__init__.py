"""Serve the library's pages: its list, notes, selections and imports."""
