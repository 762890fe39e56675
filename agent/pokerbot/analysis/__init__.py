"""Analysis of recorded play."""
