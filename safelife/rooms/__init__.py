"""Small puzzles, each made from a seed and proved fair before it is shown."""
