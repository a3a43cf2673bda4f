"""Keep a reader's saved papers, and exchange them with reference managers."""
