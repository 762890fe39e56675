"""The files that are derived from a journal."""
