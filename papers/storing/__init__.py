"""Write papers, with everything derived from them, and count their terms."""
