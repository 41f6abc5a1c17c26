"""The benchmark protocol, and the agents that can take it."""
