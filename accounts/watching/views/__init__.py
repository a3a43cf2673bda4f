"""The watchlist's pages and buttons, and a reader's front page."""
