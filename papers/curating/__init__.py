"""Let curators correct papers, preview words and decide on proposals."""
