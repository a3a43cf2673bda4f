"""The API's root: its routers, its authentication and its one shape of error."""

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

import markets.api
from accounts.api import digests, for_you, library, profile, watches
from accounts.api.auth import TokenAuth
from papers.api import routes
from papers.api.errors import ApiError
from peerrevenue import rising_api

api = NinjaAPI(
    title="Peer Revenue",
    version="1",
    description="Reading is public. The rest takes `Authorization: Bearer TOKEN`.",
    auth=TokenAuth(),
    urls_namespace="api",
)
api.add_router("", routes.router)
api.add_router("", markets.api.router)
api.add_router("", rising_api.router)
api.add_router("", watches.router)
api.add_router("", library.router)
api.add_router("", for_you.router)
api.add_router("", digests.router)
api.add_router("", profile.router)


@api.exception_handler(ApiError)
def refuse(request: HttpRequest, error: ApiError) -> HttpResponse:
    body = {**error.extra, "code": error.code, "detail": error.detail}
    return api.create_response(request, body, status=error.status)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return refuse(request, ApiError(404, "not_found", str(error) or "There is no such thing."))


@api.exception_handler(AuthenticationError)
def unauthorised(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid API token, as `Authorization: Bearer TOKEN`."
    response = refuse(request, ApiError(401, "unauthorised", detail))
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(HttpError)
def bad_request(request: HttpRequest, error: HttpError) -> HttpResponse:
    return refuse(request, ApiError(error.status_code, "bad_request", error.message))


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    detail = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors)
    return refuse(request, ApiError(422, "invalid", detail))
