"""What curators do: correct papers, preview words and decide on proposals."""
