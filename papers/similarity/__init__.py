"""How alike papers are. `features` and `index` are pure; the rest reads and writes vectors."""
