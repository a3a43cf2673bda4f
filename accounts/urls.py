from django.urls import path, re_path
from django.views.generic import RedirectView

from accounts import detour
from accounts.library.formats import FORMATS
from accounts.views import (
    digests,
    fields,
    for_you,
    imports,
    library,
    private_feed,
    profile,
    watch_author,
    watch_button,
    watchlist,
)

EXTENSION = rf"\.(?P<extension>{'|'.join(FORMATS)})"

urlpatterns = [
    path("accounts/", RedirectView.as_view(pattern_name="settings")),
    path("accounts/resume/", detour.resume, name="resume"),
    path("accounts/settings/", profile.profile, name="settings"),
    path("accounts/tokens/", profile.tokens, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", profile.revoke_token, name="revoke-token"),
    path("accounts/data/", profile.data, name="account-data"),
    path("accounts/data/export/", profile.export, name="export-account"),
    # Digests
    path("accounts/digest/", digests.digest_settings, name="digest-settings"),
    path("accounts/digest/preview/", digests.preview, name="digest-preview"),
    path("accounts/unsubscribe/<str:token>/", digests.unsubscribe, name="unsubscribe"),
    # Watching
    path("watchlist/", watchlist.watchlist, name="watchlist"),
    path("watchlist/change/", watch_button.press, name="watch"),
    path("watchlist/fields/", fields.pick_fields, name="watch-fields"),
    path("watchlist/author/", watch_author.preview_author, name="watch-author"),
    path("watchlist/<int:watch_id>/", watchlist.change_scope, name="watch-scope"),
    path("watchlist/<int:watch_id>/remove/", watchlist.remove_watch, name="remove-watch"),
    path("watchlist/mutes/<int:mute_id>/remove/", watchlist.remove_mute, name="remove-mute"),
    path("watchlist/feed/revoke/", private_feed.revoke_feed, name="revoke-feed"),
    path("watchlist/feed/<slug:key>.atom", private_feed.private_feed, name="private-feed"),
    # The library
    path("library/", library.library, name="library"),
    path("library/save/", library.save, name="save-paper"),
    path("library/papers/<path:arxiv_id>/", library.annotate, name="annotate"),
    path("library/tags/rename/", library.rename_tag, name="rename-tag"),
    re_path(rf"^library/export{EXTENSION}$", library.export, name="library-export"),
    path("library/import/", imports.start, name="library-import"),
    path("library/import/<int:pk>/", imports.report, name="library-import-report"),
    re_path(rf"^cite/(?P<arxiv_id>.+){EXTENSION}$", library.cite, name="cite"),
    # Recommendations
    path("for-you/", for_you.for_you, name="for-you"),
    path("for-you/not-interested/", for_you.dismissed, name="dismissed"),
    path("for-you/dismiss/", for_you.dismiss, name="dismiss"),
]
