"""Interquartile means over training seeds, with 95% bootstrap intervals (Agarwal et al., 2021)."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cosim.support.statistics import LopsidedEstimate, Measured

_RESAMPLES = 4000


def interquartile_mean(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of the middle half along the last axis. A value at its edge counts in part."""
    count = values.shape[-1]
    weights = np.diff(np.clip(np.arange(count + 1), count / 4, 3 * count / 4))
    return np.asarray(np.sort(values) @ (weights / weights.sum()))


def paired_effect(
    effect: Callable[..., NDArray[np.float64]], first: Measured, second: Measured
) -> LopsidedEstimate:
    """An effect, such as the difference, between two policies' interquartile means.

    Each training seed counts with its mean over the episodes, which must be independent. Seeds and
    episodes are drawn again for both policies together. The percentiles are widened for the number
    of seeds (Hesterberg, 2015), since the plain ones cover too little with ten.
    """
    from scipy.special import ndtr, stdtrit  # slow to import

    is_known = ~np.isnan(np.concatenate([first.values, second.values])).any(axis=0)
    tables = [each.values[:, is_known] for each in (first, second)]
    seeds, episodes = max(map(len, tables)), int(is_known.sum())
    random = np.random.default_rng(0)
    shares = random.multinomial(episodes, [1 / episodes] * episodes, _RESAMPLES) / episodes
    drawn = random.integers(seeds, size=(_RESAMPLES, seeds))
    resampled = (np.take_along_axis(shares @ each.T, drawn % len(each), 1) for each in tables)
    samples = seeds if seeds > 1 else episodes
    tail = ndtr(math.sqrt(samples / (samples - 1)) * stdtrit(samples - 1, 0.025))
    low, high = np.quantile(effect(*map(interquartile_mean, resampled)), [tail, 1 - tail])
    middle = effect(*(interquartile_mean(each.mean(axis=1)) for each in tables))
    return LopsidedEstimate(float(middle), float(low), float(high))
