"""Run the play-money market in words."""

from papers.lib import renamed

renamed.install()
