"""Run and look after the site: server, workers, health, logs, caches, mail and backups."""
