"""The bridge to SUMO."""
