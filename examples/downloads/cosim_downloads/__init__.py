"""A mission and a channel that every cosim command knows once this package is installed."""
