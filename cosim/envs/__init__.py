"""The Gymnasium interface."""
