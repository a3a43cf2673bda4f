"""The parts of the admin that span apps."""

from django.contrib import admin

import peerrevenue.proposals.admin  # noqa: F401
from peerrevenue.admin import log, words  # noqa: F401

admin.site.site_header = "Peer Revenue"
admin.site.site_title = "Peer Revenue admin"
admin.site.index_title = "Curation"
admin.site.enable_nav_sidebar = False  # The lists need its width.
