"""SUMO lets a person and a vehicle share an id, so a person's id is marked."""

PERSON_PREFIX = "person "  # no SUMO id holds a space
PEDESTRIAN = "pedestrian"
