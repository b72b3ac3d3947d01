"""Learners for any Gymnasium environment."""
