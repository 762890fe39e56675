"""Exact equity by combinatorial enumeration."""
