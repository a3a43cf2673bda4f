"""Papers, their categories, authors and words, and how they get here from arXiv."""
