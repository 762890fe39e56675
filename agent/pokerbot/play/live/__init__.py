"""The running game as a source of observations and a target of actions."""
