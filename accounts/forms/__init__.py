"""The forms of account pages."""
