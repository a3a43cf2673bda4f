"""Views of the library: its page, notes and imports."""
