"""The built-in scenarios, one folder each."""
