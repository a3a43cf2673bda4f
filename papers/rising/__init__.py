"""Words and two-word phrases whose use has risen beyond chance. See docs/rising-words.md."""
