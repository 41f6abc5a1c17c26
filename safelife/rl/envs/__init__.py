"""The batch kernel, and three thin environments on it."""
