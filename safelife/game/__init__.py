"""One play of one level, with its result and its undo."""
