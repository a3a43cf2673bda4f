"""Find the phrases whose use has risen beyond chance. See docs/readers/rising-words.md."""
