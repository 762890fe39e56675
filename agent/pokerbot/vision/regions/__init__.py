"""Readers for each region of the table."""
