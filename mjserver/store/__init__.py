"""Games in SQLite: written move by move by one server, and read by anybody meanwhile."""
