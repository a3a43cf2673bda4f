"""Run the demo: invented papers and traders, through the real pipeline."""
