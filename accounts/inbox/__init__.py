"""Show Today: a reader's unread papers, best first, and the changes to those that they saved."""
