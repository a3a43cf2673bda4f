from django.urls import path

from accounts.views import for_you

urlpatterns = [
    path("for-you/", for_you.for_you, name="for-you"),
    path("for-you/not-interested/", for_you.dismissed, name="dismissed"),
    path("for-you/dismiss/", for_you.dismiss, name="dismiss"),
]
