"""Rating levels by search: difficulty, reports, and suites that are filtered by them."""
