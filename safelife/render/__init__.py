"""Pure functions from boards and text to styled character grids."""
