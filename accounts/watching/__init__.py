"""Watches and mutes, and the papers that they bring. docs/watching.md has the rules."""
