"""The site as a whole: settings, routes, and the work that spans the other apps."""

from papers.lib import renamed

renamed.install()
