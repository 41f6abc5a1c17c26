"""Making a level from a preset and a seed. See docs/generating.md."""
