"""Fly policies, compare them, and store and draw their flights."""
