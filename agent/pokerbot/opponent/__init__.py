"""The model of PokerTH's classic computer player, used by shark and the simulator."""
