"""Collect buffered data from one node at a time, and charge its neighbours meanwhile."""
