"""Propulsion, radio, line of sight and packet arrivals, as pure functions."""
