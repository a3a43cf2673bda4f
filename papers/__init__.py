"""Fetch, typeset, store, search and show arXiv's papers, with their authors and words."""

from papers.lib import renamed

renamed.install()
