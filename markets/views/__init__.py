"""The market's pages and their forms."""
