"""Simulated tournaments against strategies or the model of PokerTH's computer player."""
