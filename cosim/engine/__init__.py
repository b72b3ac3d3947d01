"""The batched state of a flight, and the order of the stages in a slot."""
