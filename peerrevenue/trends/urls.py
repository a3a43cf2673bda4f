from django.urls import path

from peerrevenue.trends import downloads, views

urlpatterns = [
    path("trends/", views.trends, name="trends"),
    path("trends/chart.svg", downloads.chart_svg, name="trend-svg"),
    path("trends/chart.png", downloads.chart_png, name="trend-png"),
    path("trends/chart.csv", downloads.chart_csv, name="trend-csv"),
]
