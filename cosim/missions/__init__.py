"""The built-in missions: one package each, whose `MISSION` the registry finds."""
