"""What every feature's views, API routes and admin pages share."""
