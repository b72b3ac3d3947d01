"""The Python API behind each command."""
