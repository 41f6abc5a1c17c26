"""Tasks, networks, algorithms and runs."""
