"""Route the pages of the market, words, the leaderboard and the portfolio."""

from django.urls import path

from markets.views import compare, leaderboard, market, portfolio, tickets, words

urlpatterns = [
    path("market/", market.market, name="market"),
    path("market/how-it-works/", market.how_it_works, name="how-it-works"),
    path("market/compare/", compare.compare, name="compare"),
    path("market/compare.csv", compare.compare_csv, name="compare-csv"),
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("leaderboard/hide/", leaderboard.hide, name="hide-me"),
    path("words/<str:slug>/", words.word, name="word"),
    path("words/<str:slug>/card/", tickets.card, name="word-card"),
    path("words/<str:slug>/quote/", tickets.quote, name="word-quote"),
    path("words/<str:slug>/order/", tickets.order, name="word-order"),
    path("portfolio/", portfolio.portfolio, name="portfolio"),
    path("portfolio/history.csv", portfolio.history_csv, name="portfolio-csv"),
    path("portfolio/orders/<int:order_id>/cancel/", portfolio.cancel, name="cancel-order"),
]
