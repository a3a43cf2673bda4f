"""Route the watchlist, its buttons and the private feed."""

from django.urls import path

from accounts.watching.views import fields, private_feed, watch_author, watch_button, watchlist

urlpatterns = [
    path("watchlist/", watchlist.watchlist, name="watchlist"),
    path("watchlist/change/", watch_button.press, name="watch"),
    path("watchlist/fields/", fields.pick_fields, name="watch-fields"),
    path("watchlist/author/", watch_author.preview_author, name="watch-author"),
    path("watchlist/<int:watch_id>/", watchlist.change_scope, name="watch-scope"),
    path("watchlist/<int:watch_id>/remove/", watchlist.remove_watch, name="remove-watch"),
    path("watchlist/mutes/<int:mute_id>/remove/", watchlist.remove_mute, name="remove-mute"),
    path("watchlist/feed/revoke/", private_feed.revoke_feed, name="revoke-feed"),
    path("watchlist/feed/<slug:key>.atom", private_feed.private_feed, name="private-feed"),
]
