"""The demo: invented papers and traders, run through the real pipeline."""
