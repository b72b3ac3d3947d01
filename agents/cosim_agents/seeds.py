"""Episode seeds for training and for choosing a policy, far from those that people type."""

SELECTION_SEED = 2**29
TRAINING_SEEDS = range(2**30, 2**31 - 2**17)
