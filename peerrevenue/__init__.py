"""Hold the site together: settings, routes, commands, and the work that spans the other apps."""

from papers.lib import renamed

renamed.install()
