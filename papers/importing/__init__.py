"""Loading papers and words from files. The rules are in docs/importing.md."""
