"""X11 displays, the game's process and windows, capture and input. Independent of poker."""
