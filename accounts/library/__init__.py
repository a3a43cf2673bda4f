"""A reader's saved papers, and their way in from and out to reference managers."""
