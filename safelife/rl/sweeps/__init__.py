"""Training and evaluating many runs, on this machine or on a cluster."""
