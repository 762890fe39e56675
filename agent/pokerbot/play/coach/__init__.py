"""Advice for a person at a local table, without any input to the game."""
