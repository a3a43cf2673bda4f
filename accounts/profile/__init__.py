"""A reader's settings pages, and the export of all their data."""
