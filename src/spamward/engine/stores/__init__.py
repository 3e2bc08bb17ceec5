"""Where corrections are kept: in SQLite files, or in PostgreSQL with such files as its mirror."""
