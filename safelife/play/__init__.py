"""A game in play, with its live measure, hints and saved place. Needs no terminal."""
