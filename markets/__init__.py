"""The play-money market in words."""
