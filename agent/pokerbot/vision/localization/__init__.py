"""Locating the table in an image."""
