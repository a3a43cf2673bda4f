"""Define the market's rules and number formats. Nothing here needs a database."""
