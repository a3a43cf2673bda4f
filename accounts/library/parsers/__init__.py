"""Parse the files that reference managers write: BibTeX, RIS, CSV and plain lists."""
