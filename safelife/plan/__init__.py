"""Finding safe solutions by search."""
