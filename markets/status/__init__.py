"""Read the market's present state: its prices, and whether it is open."""
