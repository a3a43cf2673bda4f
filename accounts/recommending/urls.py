"""Route the pages of "For you" and "Not interested"."""

from django.urls import path

from accounts.recommending import views

urlpatterns = [
    path("for-you/", views.for_you, name="for-you"),
    path("for-you/not-interested/", views.dismissed, name="dismissed"),
    path("for-you/dismiss/", views.dismiss, name="dismiss"),
]
