from django.contrib import admin
from django.urls import include, path

from peerrevenue.api import api

urlpatterns = [
    path("", include("papers.urls")),
    path("", include("markets.urls")),
    path("", include("accounts.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", api.urls),
]
