"""Route the buttons of Today. The page itself is the site's front page."""

from django.urls import path

from accounts.inbox.views import marking, welcome

urlpatterns = [
    path("today/read/", marking.mark_one, name="mark-read"),
    path("today/done/", marking.mark_done, name="mark-done"),
    path("today/undo/", marking.undo_done, name="undo-done"),
    path("today/welcome/", welcome.welcome, name="welcome"),
]
