"""Breaking a site under load, and checking that nothing is lost. `scripts/faults` runs it."""
