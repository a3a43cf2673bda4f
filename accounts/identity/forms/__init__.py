"""Adapt allauth's forms to our wording and rules."""
