"""Serve the library's API, where a saved paper goes by its arXiv id."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import ConfigDict

from accounts.lib.api import caller, find_own, refusing_invalid
from accounts.library import importing, saving
from accounts.library.citations import Citation, cite_saved
from accounts.library.finding import find_paper, find_saved, find_tag_or_404
from accounts.library.formats import FORMATS, download_citations
from accounts.library.references import read_references
from accounts.models import ImportItem, LibraryImport, SavedPaper
from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.models import Paper

router = Router(tags=["Library"])

A_FILE: dict[str, Any] = {
    "responses": {
        200: {
            "description": "A file in the format asked for",
            "content": {f.media_type: {"schema": {"type": "string"}} for f in FORMATS.values()},
        }
    }
}


class FormatIn(Schema):
    format: Literal["bib", "ris", "csv"] = "bib"


class LibraryFilters(Schema):
    q: str = Field("", max_length=300, description="Words, quoted phrases or arXiv ids.")
    tag: str = Field("", max_length=300)
    untagged: bool = False
    category: str = Field("", max_length=300, examples=["cs.DC"])


class SavedOut(Schema):
    id: str = Field(alias="paper.arxiv_id")
    title_text: str = Field(alias="paper.title_text")
    tags: list[str] = Field(alias="tag_names")
    note: str
    saved_at: datetime


class SavedIn(Schema):
    """Changes to a saved paper. A field that is left out keeps its value."""

    model_config = ConfigDict(extra="forbid")

    tags: list[str] | None = Field(None, max_length=saving.MAX_TAGS)
    note: str | None = Field(None, max_length=saving.MAX_NOTE_LENGTH)


class TagOut(Schema):
    name: str
    papers: int


class TagIn(Schema):
    name: str = Field(max_length=300, description="Another tag's name merges the two.")


class ImportIn(Schema):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(
        min_length=1, max_length=2_000_000, description="Ids, links, BibTeX, RIS or CSV."
    )
    tags: list[str] = Field([], max_length=saving.MAX_TAGS, description="For every paper.")


class ProgressOut(Schema):
    total: int
    saved: int
    already: int
    waiting: int
    missed: int


class ProblemOut(Schema):
    label: str
    arxiv_id: str
    status: ImportItem.Status
    remark: str


class ImportSummaryOut(Schema):
    id: int
    source: str = Field(description="A file's name, or how else it came.")
    created_at: datetime


class ImportOut(ImportSummaryOut):
    progress: ProgressOut
    problems: list[ProblemOut]

    @staticmethod
    def resolve_progress(batch: LibraryImport) -> importing.Progress:
        return importing.measure_progress(batch)

    @staticmethod
    def resolve_problems(batch: LibraryImport) -> QuerySet[ImportItem]:
        return importing.list_problems(batch)


@router.get("library", response=list[SavedOut])
@paginate(CursorPaging)
def list_saved_papers(request: HttpRequest, filters: Query[LibraryFilters]) -> QuerySet[SavedPaper]:
    with refusing_invalid():
        found = find_saved(caller(request), **filters.model_dump())
    return found.select_related("paper").prefetch_related("tags")


@router.get("library/tags", response=list[TagOut])
@paginate(CursorPaging)
def list_tags(request: HttpRequest) -> list[TagOut]:
    return [TagOut(name=name, papers=papers) for name, papers in saving.count_tags(caller(request))]


@router.patch("library/tags/{path:tag}", response=TagOut)
def rename_tag(request: HttpRequest, tag: str, body: TagIn) -> TagOut:
    with refusing_invalid():
        if not saving.clean_tags([body.name]):
            raise ApiError(422, "invalid", "name: a tag cannot be blank.")
        name = saving.rename_tag(caller(request), find_tag_or_404(caller(request), tag), body.name)
    return TagOut(name=name, papers=find_saved(caller(request), tag=name).count())


@router.delete("library/tags/{path:tag}", response={204: None})
def remove_tag(request: HttpRequest, tag: str) -> Status[None]:
    """Remove a tag, and keep its papers in the library."""
    saving.rename_tag(caller(request), find_tag_or_404(caller(request), tag), "")
    return Status(204, None)


@router.get("library/export", openapi_extra=A_FILE)
def export_library(
    request: HttpRequest, filters: Query[LibraryFilters], choice: Query[FormatIn]
) -> HttpResponseBase:
    with refusing_invalid():
        found = find_saved(caller(request), **filters.model_dump())
    return download_citations(cite_saved(found), "library", choice.format)


@router.get("library/imports", response=list[ImportSummaryOut])
@paginate(CursorPaging)
def list_imports(request: HttpRequest) -> QuerySet[LibraryImport]:
    """List your imports, newest first."""
    return caller(request).imports.order_by("-id")


@router.post("library/imports", response={201: ImportOut})
def start_import(request: HttpRequest, body: ImportIn) -> Status[LibraryImport]:
    """Save the papers that the site holds, and fetch the rest. Ask again until none is `waiting`.

    An entry without an arXiv id is matched by its DOI, or by its title and first author. If it
    matches nothing, it is among the `problems` as `no_id`, with a `remark` only if it is faulty.
    """
    with refusing_invalid():
        references, tags = read_references(body.text), saving.clean_tags(body.tags)
        return Status(201, importing.start_import(caller(request), references, "API", tags))


@router.get("library/imports/{import_id}", response=ImportOut)
def read_import(request: HttpRequest, import_id: int) -> LibraryImport:
    return find_own(caller(request).imports.all(), import_id, "import")


@router.post("library/imports/{import_id}/stop", response=ImportOut)
def stop_import(request: HttpRequest, import_id: int) -> LibraryImport:
    """Stop fetching. The papers that are already saved stay."""
    batch = read_import(request, import_id)
    importing.stop_import(batch)
    return batch


@router.get("library/papers/{path:arxiv_id}", response=SavedOut)
def read_saved_paper(request: HttpRequest, arxiv_id: str) -> SavedPaper:
    if saved := caller(request).saved_papers.filter(paper=_paper(arxiv_id)).first():
        return saved
    raise ApiError(404, "not_found", "That paper is not in your library.")


@router.put(
    "library/papers/{path:arxiv_id}",
    response={200: SavedOut, 201: SavedOut},
)
def save_paper(
    request: HttpRequest, arxiv_id: str, body: SavedIn | None = None
) -> Status[SavedPaper]:
    changes = body.model_dump() if body else {}
    with refusing_invalid():
        saved, is_new = saving.save_paper(caller(request), _paper(arxiv_id), **changes)
    return Status(201 if is_new else 200, saved)


@router.delete("library/papers/{path:arxiv_id}", response={204: None})
def remove_paper(request: HttpRequest, arxiv_id: str) -> Status[None]:
    saving.remove_paper(caller(request), read_saved_paper(request, arxiv_id).paper)
    return Status(204, None)


@router.get(
    "citations/{path:arxiv_id}",
    auth=None,
    openapi_extra=A_FILE,
)
def cite_paper(request: HttpRequest, arxiv_id: str, choice: Query[FormatIn]) -> HttpResponse:
    chosen = FORMATS[choice.format]
    text = "".join(chosen.write([Citation(_paper(arxiv_id))]))
    return HttpResponse(text, f"{chosen.media_type}; charset=utf-8")


def _paper(arxiv_id: str) -> Paper:
    if paper := find_paper(arxiv_id):
        return paper
    raise ApiError(404, "not_found", "We do not hold that paper. An import can fetch it.")
