"""The terminal loop and its screens."""
