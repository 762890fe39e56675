"""The append-only journal of a run, and the directory that contains it."""
