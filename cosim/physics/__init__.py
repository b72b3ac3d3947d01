"""Propulsion, radio, harvesting and packet arrivals, as pure functions."""
