"""Serve the API for listing days and categories."""

from datetime import date

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from papers.api.paging import CursorPaging
from papers.models import Category, Listing, Paper

router = Router(tags=["Papers"], auth=None)


class ListingOut(Schema):
    day: date
    papers: int = Field(description="How many of its new papers are stored.")
    status: Listing.Status
    reason: str = Field(description="Why it has this status, if that needs saying.")


class CategoryOut(Schema):
    code: str
    name: str
    full_name: str
    archive: str
    group: str
    active: bool = Field(description="It takes new papers.")
    same_as: str | None = Field(description="For an alias, the category that holds its papers.")

    @staticmethod
    def resolve_same_as(category: Category) -> str | None:
        return category.same_as_id


@router.get("listings", response=list[ListingOut])
@paginate(CursorPaging)
def list_listings(request: HttpRequest) -> QuerySet[Listing]:
    """Listing days, newest first."""
    new = Paper.objects.in_listings().filter(listed_on=OuterRef("day"))
    count = new.values("listed_on").annotate(count=Count("*")).values("count")
    return Listing.objects.annotate(papers=Coalesce(Subquery(count), 0)).order_by("-day")


@router.get("categories", response=list[CategoryOut])
@paginate(CursorPaging)
def list_categories(request: HttpRequest) -> QuerySet[Category]:
    """arXiv's categories, with their aliases."""
    return Category.objects.order_by("code")
