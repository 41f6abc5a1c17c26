"""The side-effect measure and the figures built on it."""
