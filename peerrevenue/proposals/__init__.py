"""The page of rising words, and readers' proposals of new ones."""
