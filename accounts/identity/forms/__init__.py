"""allauth's forms, in our words and with our rules."""
