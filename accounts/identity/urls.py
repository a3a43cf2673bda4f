from django.urls import path

from accounts.identity import pending_actions

urlpatterns = [
    path("accounts/resume/", pending_actions.resume, name="resume"),
]
