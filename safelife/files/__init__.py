"""Level files, finding them by name, and the player's progress."""
