"""Route the listing, paper, author, search and status pages, the feeds and the sitemaps."""

from django.urls import path

from papers.views import authors, feeds, listings, papers, search, sitemaps, status

urlpatterns = [
    path("papers/", listings.listing, name="all-papers"),
    path("papers/<str:code>/", listings.listing, name="listing"),
    path("abs/<path:arxiv_id>/", papers.paper, name="paper"),
    path("authors/<str:slug>/", authors.author, name="author"),
    path("search/", search.search, name="search"),
    path("status/", status.status, name="status"),
    path("feeds/papers/", feeds.category_feed, name="all-papers-feed"),
    path("feeds/papers/<str:code>/", feeds.category_feed, name="listing-feed"),
    path("feeds/words/<str:slug>/", feeds.word_feed, name="word-feed"),
    path("feeds/authors/<str:slug>/", feeds.author_feed, name="author-feed"),
    path("feeds/search/", feeds.search_feed, name="search-feed"),
    path("robots.txt", sitemaps.robots, name="robots"),
    path("sitemap.xml", sitemaps.index, name="sitemap"),
    path("sitemap-pages.xml", sitemaps.pages, name="sitemap-pages"),
    path("sitemap-papers-<int:number>.xml", sitemaps.papers, name="sitemap-papers"),
]
