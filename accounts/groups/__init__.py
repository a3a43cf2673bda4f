"""Run reading groups: their members, agendas and archives, and posts to their chat."""
