from django.urls import path

from papers.views import authors, listings, papers

urlpatterns = [
    path("papers/", listings.listing, name="all-papers"),
    path("papers/<str:code>/", listings.listing, name="listing"),
    path("abs/<path:arxiv_id>/", papers.paper, name="paper"),
    path("authors/<str:slug>/", authors.author, name="author"),
]
