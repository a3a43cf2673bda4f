"""Find the phrases that are rising and fading in each field. See docs/readers/trends.md."""
