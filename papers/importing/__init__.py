"""Import papers and words from files. The rules are in docs/curators/importing.md."""
