"""Launching PokerTH, or attaching to it, and identifying its windows."""
