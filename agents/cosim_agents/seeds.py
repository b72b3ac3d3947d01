"""Episode seeds for training and model selection, far above the seeds that users choose."""

SELECTION_SEED = 2**29
TRAINING_SEEDS = range(2**30, 2**31 - 2**17)
