"""Define the command that audits the market."""
