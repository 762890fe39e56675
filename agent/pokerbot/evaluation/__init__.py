"""Evaluation of strategies and language models on seeded tasks with an exact solution."""
