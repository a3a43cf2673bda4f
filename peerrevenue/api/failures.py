"""Turn exceptions into the API's JSON errors. The site's `handler500` answers for a crash."""

from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from papers.api.errors import ApiError, RateLimitedError

MAX_FAULTS = 10


def answer_failure(request: HttpRequest, error: Exception) -> HttpResponse:
    match error:
        case ApiError():
            return refuse(error)
        case AuthenticationError():
            detail = "Send a valid API token, as `Authorization: Bearer TOKEN`."
            return refuse(ApiError(401, "unauthorised", detail))
        case HttpError(__cause__=ApiError() as cause):  # django-ninja wraps what a parser raises.
            return refuse(cause)
        case HttpError():
            return refuse(ApiError(error.status_code, "bad_request", error.message))
        case ValidationError():
            detail = "; ".join(map(_describe, error.errors[:MAX_FAULTS]))
            return refuse(ApiError(422, "invalid", detail))
        case Http404():
            return refuse(ApiError(404, "not_found", str(error) or "There is no such thing."))
        case PermissionDenied():
            return refuse(ApiError(403, "forbidden", str(error)))
        case RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            detail = f"A request may hold {limit / 1e6:g} MB at most."
            return refuse(ApiError(413, "too_large", detail))
    raise error


def no_such_route(request: HttpRequest) -> HttpResponse:
    hint = "No route ends with a slash. " if request.path.endswith("/") else ""
    detail = f"There is no such route. {hint}{reverse('api:openapi-view')} lists them."
    return refuse(ApiError(404, "not_found", detail))


def refuse(error: ApiError) -> HttpResponse:
    body = {**error.extra, "code": error.code, "detail": error.detail}
    response = JsonResponse(body, status=error.status)
    if error.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if isinstance(error, RateLimitedError):
        response["Retry-After"] = error.wait
    return response


def _describe(fault: dict[str, Any]) -> str:
    # A body's faults lie under "body", and then the name of the route's argument.
    source, *path = fault["loc"]
    name = ".".join(map(str, path[1:] if source == "body" else path[-1:]))
    return f"{name[:100] or source}: {fault['msg']}"
