"""X11 displays, windows, capture and input."""
