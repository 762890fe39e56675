"""Equity estimation by Monte Carlo sampling."""
