"""Route the page of related work."""

from django.urls import path

from accounts.related import views

urlpatterns = [path("related/", views.related_work, name="related")]
