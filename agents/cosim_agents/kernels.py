"""The loops for which NumPy would need several passes over memory. They work in place."""

import math
from collections.abc import Callable
from typing import cast

import numba
import numpy as np

from cosim_agents.arrays import Array

_ZERO, _TINY, _ONE = np.float32(0), np.float32(1e-30), np.float32(1)
_LOG_STD_MIN, _LOG_STD_RANGE = np.float32(-5), np.float32(7)
_FIRST_RATE, _SECOND_RATE, _EPSILON = np.float32(0.1), np.float32(0.001), np.float32(1e-8)


def compiled[**Arguments](function: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Compile a function on its first call. It cannot allocate, and counts no references."""
    reordering = {"reassoc", "contract", "nsz"}  # which lets sums use vector instructions
    compile_later = numba.njit(nogil=True, error_model="numpy", fastmath=reordering, _nrt=False)
    return cast(Callable[Arguments, None], compile_later(function))


@compiled
def adam(values: Array, gradients: Array, moments: Array, steps: int, rate: float) -> None:
    """Take step number `steps` of Adam (Kingma and Ba, 2015), with its usual constants."""
    size = np.float32(rate / (1 - 0.9**steps))
    unbiased = np.float32(1 / math.sqrt(1 - 0.999**steps))
    firsts, seconds = moments[0], moments[1]
    for at in range(len(values)):
        first = firsts[at] + _FIRST_RATE * (gradients[at] - firsts[at])
        second = seconds[at] + _SECOND_RATE * (gradients[at] * gradients[at] - seconds[at])
        values[at] -= size * first / (np.sqrt(second) * unbiased + _EPSILON)
        # A dead unit's moments would decay to subnormal numbers, on which arithmetic is slow.
        firsts[at] = _ZERO if abs(first) < _TINY else first
        seconds[at] = _ZERO if second < _TINY else second


@compiled
def move_toward(values: Array, goals: Array, rate: float) -> None:
    """Move each value the fraction `rate` of the way to its goal."""
    share = np.float32(rate)
    for at in range(len(values)):
        values[at] += share * (goals[at] - values[at])


@compiled
def gather_columns(rows: Array, numbers: Array, columns: Array) -> None:
    """Copy the rows with these numbers into columns [feature, batch]."""
    # Reading a little of each row first lets the processor wait for all of them at once.
    for first in range(0, rows.shape[1], 16):
        for sample in range(columns.shape[1]):
            columns[first, sample] = rows[numbers[sample], first]
    for sample in range(columns.shape[1]):
        row = rows[numbers[sample]]
        for feature in range(len(row)):
            columns[feature, sample] = row[feature]


@compiled
def extend_transitions(
    rows: Array, growing: Array, following: Array, rewards: Array, discounts: Array
) -> None:
    """Add a step to the unfinished transitions, whose rows are `growing` [age, env], or -1.

    A row ends with the next observation, the summed rewards, and the discount after them.
    """
    first_reward = rows.shape[1] - 1 - rewards.shape[1]
    for age in range(growing.shape[0]):
        for env in range(growing.shape[1]):
            if growing[age, env] >= 0:
                row = rows[growing[age, env]]
                seen = row[first_reward - following.shape[1] : first_reward]
                for feature in range(len(seen)):
                    seen[feature] = following[env, feature]
                for term in range(rewards.shape[1]):
                    row[first_reward + term] += row[-1] * rewards[env, term]
                row[-1] *= discounts[env]


@compiled
def squash_gaussians(outputs: Array, noise: Array, drawn: Array, log_densities: Array) -> None:
    """Draw SAC's actions, tanh(mean + std × noise), with their log densities [batch].

    `outputs` [2 × action, batch] are the means, then the log stds before a logistic function puts
    them in their range. `drawn` [3, action, batch] gets the actions, and the derivatives by the
    second kind of output of the number within the tanh and of the log std.
    """
    size = len(noise)
    for sample in range(noise.shape[1]):
        total = -size * (0.5 * math.log(2 * math.pi) + 2 * math.log(2))
        for at in range(size):
            openness = _ONE / (_ONE + np.exp(-outputs[size + at, sample]))
            log_std = _LOG_STD_MIN + _LOG_STD_RANGE * openness
            offset = np.exp(log_std) * noise[at, sample]
            unsquashed = outputs[at, sample] + offset
            # 1 - tanh(u)² is 4 e / (1 + e)², with an e = exp(-2 |u|) that cannot overflow.
            doubled = abs(unsquashed + unsquashed)
            small = np.exp(-doubled)
            drawn[0, at, sample] = np.copysign((_ONE - small) / (_ONE + small), unsquashed)
            drawn[2, at, sample] = _LOG_STD_RANGE * openness * (_ONE - openness)
            drawn[1, at, sample] = offset * drawn[2, at, sample]
            total += doubled + 2 * np.log(_ONE + small) - log_std - 0.5 * noise[at, sample] ** 2
        log_densities[sample] = total
