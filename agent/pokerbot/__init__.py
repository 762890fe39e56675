"""Plays PokerTH against its computer players, from the screen alone."""

from pathlib import Path

CONFIG_DIRECTORY = Path(__file__).parent / "config"
TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
