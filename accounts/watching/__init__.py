"""Watches and mutes, and the papers that they bring. docs/readers/watching.md has the rules."""
