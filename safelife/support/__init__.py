"""Errors, text and workers: what every package needs, and is not about SafeLife."""
