"""The studio's state. Needs no terminal."""
