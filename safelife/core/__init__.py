"""The rules. Knows nothing of level files or screens."""
