"""Parse arXiv's ids and formats. Nothing here uses the network or the database."""
