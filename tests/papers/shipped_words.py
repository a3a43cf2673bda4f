"""The shipped vocabulary, read without a database."""

from papers.storing.initial_data import read_shipped_terms
from papers.text.matching import Matcher

TERMS = read_shipped_terms()
WORDS = [term.as_word() for term in TERMS]
MATCHER = Matcher(WORDS)
