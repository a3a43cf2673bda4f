"""The site as a whole: settings, routes, and the work that spans the other apps."""
