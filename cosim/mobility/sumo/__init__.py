"""Prepares, starts and queries SUMO simulations."""
