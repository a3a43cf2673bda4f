from django.urls import path

from accounts import detour
from accounts.urls import digests, library, profile, watches

urlpatterns = [
    path("accounts/resume/", detour.resume, name="resume"),
    *watches.urlpatterns,
    *digests.urlpatterns,
    *library.urlpatterns,
    *profile.urlpatterns,
]
