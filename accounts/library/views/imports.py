"""Start an import into the library, and show its progress."""

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.vary import vary_on_headers

from accounts.lib.views import private
from accounts.library import importing, uploads
from accounts.library.forms import ImportForm
from accounts.library.references import MAX_BYTES
from accounts.models import ImportItem, User


@private
def start_import(request: HttpRequest, user: User) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        data = form.cleaned_data
        try:
            batch = uploads.import_text(
                user, data["text"], data["source"], data["tags"], key=data["key"]
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(batch)
    context = {
        "form": form,
        "imports": user.imports.order_by("-pk")[:10],
        "max_megabytes": MAX_BYTES // 10**6,
        "max_fetches": importing.MAX_FETCHES_A_DAY,
    }
    return render(request, "accounts/library/import.html", context)


@vary_on_headers("HX-Request")
@private
def import_report(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    batch = get_object_or_404(user.imports, pk=pk)
    if "stop" in request.POST:
        importing.stop_import(batch)
        return redirect(batch)
    missed = importing.list_problems(batch)
    unmatched = Q(status=ImportItem.Status.NO_ID, remark="")
    others = list(missed.filter(unmatched).values_list("label", flat=True))
    context = {
        "batch": batch,
        "progress": importing.measure_progress(batch),
        "problems": missed.exclude(unmatched),
        "others": others,
        "other_count": len(others) + batch.unlisted,
    }
    name = "_report" if "HX-Request" in request.headers else "report"
    return render(request, f"accounts/library/{name}.html", context)
