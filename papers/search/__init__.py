"""Search titles, abstracts, authors and comments. docs/readers/search.md has the rules.

We cut text into tokens ourselves, so that SQLite and PostgreSQL find exactly the same papers.
"""

from papers.search.index import index_papers, rebuild_index, refresh_index
from papers.search.parsing import MAX_LENGTH, clean_query, parse_query
from papers.search.pasting import find_pasted_id
from papers.search.query import Query, QueryError
from papers.search.results import Results, find_pasted_paper, matching_ids, read_search

__all__ = [
    "MAX_LENGTH",
    "Query",
    "QueryError",
    "Results",
    "clean_query",
    "find_pasted_id",
    "find_pasted_paper",
    "index_papers",
    "matching_ids",
    "parse_query",
    "read_search",
    "rebuild_index",
    "refresh_index",
]
