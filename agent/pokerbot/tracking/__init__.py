"""Inference of a hand's betting from table views. No I/O."""
