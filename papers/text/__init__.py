"""Read authors' names, and find words in text. Nothing here needs a database."""
