"""Propulsion, radio, line of sight, harvesting and packet arrivals, as pure functions."""
