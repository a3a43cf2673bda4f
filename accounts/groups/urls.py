"""Route the pages of groups."""

from django.urls import include, path, re_path

from accounts.groups.views import buttons, joining, managing, reading
from accounts.library.urls import EXTENSION

one_group = [
    path("", reading.agenda, name="group"),
    path("papers/<path:arxiv_id>/", reading.paper, name="group-paper"),
    path("meeting/", reading.meeting, name="group-meeting"),
    path("archive/", reading.archive, name="group-archive"),
    re_path(rf"^archive{EXTENSION}$", reading.export, name="group-export"),
    path("leaderboard/", reading.leaderboard, name="group-leaderboard"),
    path("members/", managing.members, name="group-members"),
    path("watches/", managing.watches, name="group-watches"),
    path("settings/", managing.settings, name="group-settings"),
    path("chat/", managing.chat, name="group-chat"),
    path("remove/", buttons.remove, name="group-remove"),
    path("vote/", buttons.vote, name="group-vote"),
    path("present/", buttons.present, name="group-present"),
    path("discuss/", buttons.discuss, name="group-discuss"),
    path("comment/", buttons.comment, name="group-comment"),
    path("comment/delete/", buttons.delete_comment, name="group-delete-comment"),
]

urlpatterns = [
    path("groups/", joining.groups, name="groups"),
    path("groups/join/", joining.join, name="group-join"),
    path("groups/join/<slug:code>/", joining.invitation, name="group-invite"),
    path("groups/suggest/", buttons.suggest, name="group-suggest"),
    path("groups/<int:group_id>/", include(one_group)),
]
