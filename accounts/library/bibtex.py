"""Write BibTeX, in ASCII, for pdfLaTeX with no package loaded."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from accounts.library.citations import Citation
from accounts.library.latex import html_to_latex, text_to_latex
from accounts.library.parsers.bibtex import EXACT_TAGS, read_keywords
from accounts.library.symbols import STAND_INS
from papers.text.names import Name

MAX_AUTHORS = 100  # A whole collaboration overflows the buffers of some styles.
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def write_bibtex(citations: Iterable[Citation]) -> Iterator[str]:
    """Yield BibTeX entries. Notes are left out, since a .bib file goes to co-authors and arXiv."""
    provided: set[str] = set()
    for citation in citations:
        entry = _write_entry(citation)
        needed = set(re.findall(r"\\([A-Za-z]+)", entry)) & STAND_INS.keys()
        for name in sorted(needed - provided):
            yield f"@preamble{{{{{STAND_INS[name]}}}}}\n\n"
        provided |= needed
        yield entry


def make_key(citation: Citation) -> str:
    """Return a citation key. It holds the arXiv id, so that no two papers' keys clash."""
    family = citation.names[0].family_key if citation.names else ""
    author = re.sub(r"[^a-z]", "", family)[:20] or "arxiv"
    return f"{author}-{citation.paper.arxiv_id.replace('/', '-')}"


def _write_entry(citation: Citation) -> str:
    paper = citation.paper
    names = [_write_name(name) for name in citation.names[:MAX_AUTHORS]]
    if len(citation.names) > MAX_AUTHORS:
        names.append("others")
    title = html_to_latex(paper.title_html) or "Untitled"
    # The second pair of braces keeps the capitals, unless a backslash comes straight after it.
    guard = "{}" if title.startswith("\\") else ""
    fields = {
        "title": f"{{{guard}{title}}}",
        "author": " and ".join(names),
        "year": str(citation.day.year),
        "howpublished": citation.source,
        "note": text_to_latex(paper.journal_ref),
    }
    if citation.is_on_arxiv:
        fields["eprint"] = paper.arxiv_id
        fields["eprinttype"] = "arxiv"  # Zotero and biblatex read this, and BibTeX styles the next.
        fields["archivePrefix"] = "arXiv"
        fields["primaryClass"] = paper.primary_category_id
    # Styles print these two verbatim, so they are not escaped.
    fields["doi"] = citation.doi if re.fullmatch(r"[\w./:;()<>\[\]+-]+", citation.doi, re.A) else ""
    fields["url"] = citation.url
    tags = ", ".join(citation.tags)
    fields["keywords"] = text_to_latex(tags)
    if read_keywords(fields["keywords"]) != list(citation.tags):
        fields[EXACT_TAGS] = quote(tags, safe=" ,")
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    month = MONTHS[citation.day.month - 1]
    return f"@misc{{{make_key(citation)},\n{''.join(lines)}  month = {month},\n}}\n\n"


def _write_name(name: Name) -> str:
    if name.is_group or not name.given:
        return f"{{{text_to_latex(name.display)}}}"
    parts = map(text_to_latex, filter(None, [name.family, name.suffix, name.given]))
    # BibTeX would part names at these, and chokes on a part that ends in a hyphen or a tie.
    return ", ".join(
        f"{{{part}}}" if re.search(r"(?i),|\band\b|^[-~]|[-~]$", part) else part for part in parts
    )
