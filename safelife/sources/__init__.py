"""What a `LEVELS` name stands for. `resolve.py` is the only place that looks one up."""
