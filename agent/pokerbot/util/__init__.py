"""General utilities: files, JSON Lines, statistics, signals, escaping and compilation."""
