"""Read together: groups, their agendas and archives, and posts to their chat."""
