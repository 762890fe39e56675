"""Template matching of cards, text and sprites."""
