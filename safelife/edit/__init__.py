"""Editing and checking levels, with no screen."""
