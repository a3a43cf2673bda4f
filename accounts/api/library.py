"""The library. A saved paper goes by its arXiv id."""

from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status
from ninja.pagination import paginate

from accounts.api.caller import caller, refusals, refusing_invalid
from accounts.library import importing, saving
from accounts.library.citations import Citation, cite_saved
from accounts.library.finding import find_paper, find_saved
from accounts.library.formats import FORMATS
from accounts.library.references import read_references
from accounts.models.library import ImportItem, LibraryImport, SavedPaper
from accounts.views.private import download
from papers.api.errors import ApiError, ErrorOut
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


class Filters(Schema):
    q: str = Field("", max_length=300, description="Words that must all occur.")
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
    """What is left out stays as it is."""

    tags: list[str] | None = Field(None, max_length=saving.MAX_TAGS)
    note: str | None = Field(None, max_length=saving.MAX_NOTE_LENGTH)


class TagOut(Schema):
    name: str
    papers: int


class TagsOut(Schema):
    items: list[TagOut]
    next: None = None


class ImportIn(Schema):
    text: str = Field(min_length=1, max_length=2_000_000, description="Ids, links or BibTeX.")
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


class ImportOut(Schema):
    id: int
    created_at: datetime
    progress: ProgressOut
    problems: list[ProblemOut]

    @staticmethod
    def resolve_progress(batch: LibraryImport) -> importing.Progress:
        return importing.measure_progress(batch)

    @staticmethod
    def resolve_problems(batch: LibraryImport) -> QuerySet[ImportItem]:
        return importing.list_problems(batch)


@router.get("library", response={200: list[SavedOut], **refusals(422)})
@paginate(CursorPaging)
def list_saved_papers(request: HttpRequest, filters: Query[Filters]) -> QuerySet[SavedPaper]:
    with refusing_invalid():
        found = find_saved(caller(request), **filters.model_dump())
    return found.select_related("paper").prefetch_related("tags")


@router.get("library/tags", response={200: TagsOut, **refusals()})
def list_tags(request: HttpRequest) -> TagsOut:
    tags = saving.count_tags(caller(request))
    return TagsOut(items=[TagOut(name=name, papers=papers) for name, papers in tags])


@router.get("library/export", response=refusals(422), openapi_extra=A_FILE)
def export_library(
    request: HttpRequest, filters: Query[Filters], choice: Query[FormatIn]
) -> HttpResponseBase:
    with refusing_invalid():
        found = find_saved(caller(request), **filters.model_dump())
    chosen = FORMATS[choice.format]
    return download(chosen.write(cite_saved(found)), f"library.{choice.format}", chosen.media_type)


@router.post("library/imports", response={201: ImportOut, **refusals(400, 422)})
def start_import(request: HttpRequest, body: ImportIn) -> Status[LibraryImport]:
    """Papers that the site holds are saved at once. Ask again until none is `waiting`."""
    with refusing_invalid():
        references, tags = read_references(body.text), saving.clean_tags(body.tags)
        return Status(201, importing.start_import(caller(request), references, "API", tags))


@router.get("library/imports/{import_id}", response={200: ImportOut, **refusals(404, 422)})
def read_import(request: HttpRequest, import_id: int) -> LibraryImport:
    if batch := caller(request).imports.filter(pk=import_id).first():
        return batch
    raise ApiError(404, "not_found", "You have no such import.")


@router.get("library/papers/{path:arxiv_id}", response={200: SavedOut, **refusals(404)})
def read_saved_paper(request: HttpRequest, arxiv_id: str) -> SavedPaper:
    if saved := caller(request).saved_papers.filter(paper=_paper(arxiv_id)).first():
        return saved
    raise ApiError(404, "not_found", "That paper is not in your library.")


@router.put(
    "library/papers/{path:arxiv_id}",
    response={200: SavedOut, 201: SavedOut, **refusals(400, 404, 422)},
)
def save_paper(
    request: HttpRequest, arxiv_id: str, body: SavedIn | None = None
) -> Status[SavedPaper]:
    changes = body.model_dump() if body else {}
    with refusing_invalid():
        saved, is_new = saving.save_paper(caller(request), _paper(arxiv_id), **changes)
    return Status(201 if is_new else 200, saved)


@router.delete("library/papers/{path:arxiv_id}", response={204: None, **refusals(404)})
def remove_paper(request: HttpRequest, arxiv_id: str) -> Status[None]:
    saving.remove_paper(caller(request), read_saved_paper(request, arxiv_id).paper)
    return Status(204, None)


@router.get(
    "citations/{path:arxiv_id}",
    auth=None,
    response={404: ErrorOut, 422: ErrorOut},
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
