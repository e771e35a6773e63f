"""The graph's state, and one file for each node."""
