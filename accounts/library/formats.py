"""Export papers as BibTeX, RIS or CSV."""

import csv
import html
import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from django.http import StreamingHttpResponse

from accounts.lib.views import download
from accounts.library.bibtex import write_bibtex
from accounts.library.citations import Citation
from accounts.library.parsers.ris import OUR_NAME
from markets.display.spreadsheets import defuse

CSV_COLUMNS = "id title authors date categories url doi journal tags note saved abstract"
MAX_CELL_LENGTH = 32_000  # Excel spills anything over 32,767 characters into the next row.


def write_ris(citations: Iterable[Citation]) -> Iterator[str]:
    for citation in citations:
        paper = citation.paper
        on_arxiv = [
            ("PB", "arXiv"),
            ("M3", "Preprint"),
            ("SN", citation.source),
            ("L1", paper.pdf_url),
        ]
        fields = [
            ("TY", "RPRT"),  # Zotero has no RIS type for a preprint. A report has all its fields.
            ("TI", paper.title_text),
            *(("AU", name) for name in citation.filed_names),
            ("PY", str(citation.day.year)),
            ("DA", f"{citation.day:%Y/%m/%d}"),
            ("AB", paper.abstract_text),
            ("AN", citation.source),
            ("DO", citation.doi),
            ("UR", citation.url),
            *(on_arxiv if citation.is_on_arxiv else []),
            ("M2", paper.journal_ref and f"Published as {paper.journal_ref}"),
            ("DP", OUR_NAME),
            *(("KW", tag) for tag in citation.tags),
        ]
        lines = [f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in fields if value]
        if citation.note:
            lines.append(f"N1  - {_write_note(citation.note)}\r\n")
        yield f"{''.join(lines)}ER  - \r\n\r\n"


def _write_note(note: str) -> str:
    """Write a note on one line, or a line of it could pass for a field. Zotero reads the HTML."""
    if "\n" not in note and "<" not in note:
        return note
    return "<p>{}</p>".format(html.escape(note, quote=False).replace("\n", "<br>"))


def write_csv(citations: Iterable[Citation]) -> Iterator[str]:
    yield "\ufeff" + _write_row(CSV_COLUMNS.split())  # Without the mark, Excel misreads UTF-8.
    for citation in citations:
        paper = citation.paper
        yield _write_row(
            [
                # With its prefix, since a spreadsheet makes the number 2608.0123 of 2608.01230.
                f"{'arXiv' if citation.is_on_arxiv else 'demo'}:{paper.arxiv_id}",
                paper.title_text,
                "; ".join(name.display for name in citation.names),
                citation.day.isoformat(),
                " ".join(paper.categories),
                citation.url,
                citation.doi,
                paper.journal_ref,
                ", ".join(citation.tags),
                citation.note,
                citation.saved_at.date().isoformat() if citation.saved_at else "",
                paper.abstract_text,
            ]
        )


def _write_row(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(defuse(_shorten(cell)) for cell in cells)
    return line.getvalue()


def _shorten(cell: str) -> str:
    return f"{cell[:MAX_CELL_LENGTH]}…" if len(cell) > MAX_CELL_LENGTH else cell


class Format(NamedTuple):
    name: str
    media_type: str
    write: Callable[[Iterable[Citation]], Iterator[str]]


FORMATS = {
    "bib": Format("BibTeX", "application/x-bibtex", write_bibtex),
    "ris": Format("RIS", "application/x-research-info-systems", write_ris),
    "csv": Format("CSV", "text/csv", write_csv),
}


def download_citations(
    citations: Iterable[Citation], name: str, extension: str
) -> StreamingHttpResponse:
    """Send any papers as a file, in the format that `extension` names."""
    chosen = FORMATS[extension]
    return download(chosen.write(citations), f"{name}.{extension}", chosen.media_type)
