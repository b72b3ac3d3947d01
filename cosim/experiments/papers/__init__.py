"""The sweeps that put both papers to the test, and the claims that they judge."""
