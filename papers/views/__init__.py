"""The pages, feeds and sitemaps about papers."""
