from django.urls import path

from accounts import detour
from accounts.urls import digests, for_you, library, profile, watches

urlpatterns = [
    path("accounts/resume/", detour.resume, name="resume"),
    *watches.urlpatterns,
    *digests.urlpatterns,
    *library.urlpatterns,
    *for_you.urlpatterns,
    *profile.urlpatterns,
]
