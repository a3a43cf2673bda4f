"""Copy a whole site: to a backup, from one, or from SQLite to PostgreSQL.

A copy is every model's rows, and the migrations that shaped them. So it suits either database,
and a later release can take it and migrate it.
"""
