"""Readers, and all that belongs to them."""

from papers.lib import renamed

renamed.install()
