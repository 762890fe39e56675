"""Comparison of strategies over whole tournaments, real or simulated."""
