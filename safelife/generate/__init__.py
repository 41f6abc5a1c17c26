"""Levels from parameters. See docs/generating.md."""
