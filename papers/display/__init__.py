"""Render papers for lists and feeds: cards, bylines, paging and Atom."""
