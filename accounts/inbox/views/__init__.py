"""Show Today, record what is read, and help a new reader to start."""
