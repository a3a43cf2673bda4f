"""Set up the admin site, and register the pages that span several apps."""

from django.apps import apps
from django.contrib import admin

import peerrevenue.proposals.admin  # noqa: F401
from peerrevenue.admin import log, words  # noqa: F401

admin.site.site_header = "Peer Revenue"
admin.site.site_title = "Peer Revenue admin"
admin.site.index_title = "Curation"
admin.site.enable_nav_sidebar = False  # The lists need its width.

# allauth calls its app "Accounts" too.
apps.get_app_config("account").verbose_name = "Address confirmation"
