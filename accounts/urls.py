from django.urls import path

from accounts import detour

urlpatterns = [
    path("accounts/resume/", detour.resume, name="resume"),
]
