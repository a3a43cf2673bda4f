"""Papers, their categories, authors and words, and how they get here from arXiv."""

from papers.lib import renamed

renamed.install()
