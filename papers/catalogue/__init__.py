"""Look up categories, terms and authors, and select their papers."""
