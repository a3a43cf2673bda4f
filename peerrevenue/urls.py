"""Gather every app's routes, the admin and the API, and name the error pages."""

from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

from peerrevenue.api import api
from peerrevenue.views import activity, demo, errors, front

to_cache_versions = RedirectView.as_view(pattern_name="admin:papers_cacheversion_changelist")

urlpatterns = [
    path("", front.front_page, name="front"),
    path("how-it-works/", TemplateView.as_view(template_name="site/guide.html"), name="guide"),
    path("status/banner/", activity.banner, name="banner"),
    path("demo/publish/", demo.publish_next, name="demo-publish"),
    path("", include("peerrevenue.trends.urls")),
    path("", include("papers.urls")),
    path("", include("markets.urls")),
    path("", include("accounts.urls")),
    path("accounts/", include("allauth.urls")),
    path("favicon.ico", RedirectView.as_view(url=f"{settings.STATIC_URL}img/icon.svg")),
    path("admin/papers/stamp/", admin.site.admin_view(to_cache_versions)),  # Its released address.
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
