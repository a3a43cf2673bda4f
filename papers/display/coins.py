"""Describe a paper in COinS, from which Zotero's connector saves the papers of a list."""

from urllib.parse import urlencode

from papers.models import Paper
from papers.text.names import parse_authors

COINS_FIELDS = ("arxiv_id", "title_text", "authors", "listed_on", "submitted_at")
MAX_AUTHORS = 50


def write_coins(paper: Paper) -> str:
    """Return an OpenURL. Only its Dublin Core form can tell Zotero that this is a preprint."""
    names = parse_authors(paper.authors)[:MAX_AUTHORS]
    fields = {
        "ctx_ver": "Z39.88-2004",
        "rft_val_fmt": "info:ofi/fmt:kev:mtx:dc",
        "rft.type": "preprint",
        "rft.title": paper.title_text,
        "rft.creator": [name.filed for name in names],
        "rft.date": paper.cited_day.isoformat(),
        "rft.publisher": "arXiv",
        "rft_id": [paper.abstract_url, f"info:doi/{paper.arxiv_doi}"],
    }
    return urlencode(fields, doseq=True, safe=":/,")
