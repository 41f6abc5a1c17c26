"""Level files, recordings, patterns, progress and autosaves."""
