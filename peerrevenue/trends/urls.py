"""Route the trends page, its downloads, and opening or proposing a word."""

from django.urls import path

from peerrevenue.trends import downloads, overview, trading, views

urlpatterns = [
    path("trends/", views.trends, name="trends"),
    path("trends/chart.svg", downloads.chart_svg, name="trend-svg"),
    path("trends/chart.png", downloads.chart_png, name="trend-png"),
    path("trends/chart.csv", downloads.chart_csv, name="trend-csv"),
    path("trends/open/", trading.open_and_buy, name="open-word"),
    path("market/rising/", views.trends, name="rising"),  # Its released address.
    path("market/rising/propose/", overview.propose, name="propose-word"),
]
