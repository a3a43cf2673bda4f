from django.urls import path

from markets.views import portfolio, tickets, words

urlpatterns = [
    path("words/<str:slug>/", words.word, name="word"),
    path("words/<str:slug>/card/", tickets.card, name="word-card"),
    path("words/<str:slug>/quote/", tickets.quote, name="word-quote"),
    path("words/<str:slug>/order/", tickets.order, name="word-order"),
    path("portfolio/", portfolio.portfolio, name="portfolio"),
    path("portfolio/history.csv", portfolio.history_csv, name="portfolio-csv"),
    path("portfolio/orders/<int:order_id>/cancel/", portfolio.cancel, name="cancel-order"),
]
