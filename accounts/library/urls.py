"""Route the library's pages."""

from django.urls import path, re_path

from accounts.library.formats import FORMATS
from accounts.library.views import imports, library, notes, selection

EXTENSION = rf"\.(?P<extension>{'|'.join(FORMATS)})"

urlpatterns = [
    path("library/", library.library, name="library"),
    path("library/save/", library.save, name="save-paper"),
    path("library/selection/", selection.act_on_selection, name="selection"),
    path("library/papers/<path:arxiv_id>/", notes.annotate, name="annotate"),
    path("library/tags/rename/", library.rename_tag, name="rename-tag"),
    re_path(rf"^library/export{EXTENSION}$", library.export, name="library-export"),
    path("library/import/", imports.start_import, name="library-import"),
    path("library/import/<int:pk>/", imports.import_report, name="library-import-report"),
    re_path(rf"^cite/(?P<arxiv_id>.+){EXTENSION}$", library.cite, name="cite"),
]
