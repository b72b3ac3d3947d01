"""A policy that attends to rows: it scores each row of a table, and blends their ways.

A row is a way (x, y), a second vector, a 1 if it is in use, and eleven features. One small network
for each table turns a row's features into a score, a factor for each of the two vectors, and a
value for each further action. The softmax of the scores weights those, and the tables' results are
summed. So the order and the number of the rows do not matter, and turning the vectors turns the
action.
"""

from collections.abc import Sequence

import numpy as np

from cosim_agents.arrays import Array
from cosim_agents.kernels import compiled

ROW = 16
_IN_USE = 4  # this 1 also serves as the networks' constant input
_INPUTS, _HIDDEN = ROW - _IN_USE, 8
_UNITS = _INPUTS + _HIDDEN  # the outputs see the inputs too
_LEAST_SHARPNESS = 5


def first_weights(leads: Sequence[bool], usual: Sequence[float], noise: Array) -> Array:
    """Return weights [table, weight] that follow the leading tables' rows, by their first feature.

    `usual` has the actions after the velocity, which a row's second feature turns round. `noise`
    has the shape of `weights_shape`.
    """
    weights = np.zeros_like(noise)
    weights[:, : _INPUTS * _HIDDEN] = 0.4 * noise[:, : _INPUTS * _HIDDEN]
    outputs = weights[:, _INPUTS * _HIDDEN :].reshape(len(leads), -1, _UNITS)
    outputs[:, 0, 1] = 1
    outputs[leads, 1, 0] = 1
    outputs[leads, 3:, 0], outputs[leads, 3:, 2] = np.multiply(usual, 2), np.multiply(usual, -4)
    return weights


def weights_shape(tables: int, action_size: int) -> tuple[int, int]:
    """Return the shape of one policy's weights."""
    return tables, _INPUTS * _HIDDEN + (action_size + 1) * _UNITS


def act(weights: Array, members: Array, tables: Array, observations: Array) -> Array:
    """Return actions [env, action] in [-1, 1], the velocity first.

    Args:
        weights: [member, table, weight], of one or more policies.
        members: Which of them acts in each environment, [env].
        tables: The number of rows in each.
        observations: [env, row × 16].
    """
    action_size = (weights.shape[2] - _INPUTS * _HIDDEN) // _UNITS - 1
    if weights.shape[1:] != weights_shape(len(tables), action_size) or action_size < 2:
        raise ValueError("The weights do not fit the tables.")
    if tables.min() < 1:
        raise ValueError("A table has no rows.")
    rows = np.ascontiguousarray(observations, np.float32).reshape(len(members), tables.sum(), ROW)
    actions = np.zeros((len(rows), action_size), np.float32)
    scratch = np.empty(_UNITS, np.float32), np.empty((tables.max(), action_size + 1), np.float32)
    _attend(weights, members, tables, rows, *scratch, actions)
    return actions


@compiled
def _attend(
    weights: Array,
    members: Array,
    tables: Array,
    rows: Array,
    units: Array,
    outputs: Array,
    actions: Array,
) -> None:
    for env in range(len(rows)):
        action, first_row = actions[env], 0
        for table, size in enumerate(tables):
            own, table_rows = weights[members[env], table], rows[env, first_row : first_row + size]
            # Scores count for more in a long table, so that small weights can pick one row.
            sharpness = np.float32(max(_LEAST_SHARPNESS, size / 2))
            first_row, best, total = first_row + size, np.float32(-1e30), np.float32(0)
            for number in range(size):
                if table_rows[number, _IN_USE]:
                    _score(own, table_rows[number], units, outputs[number])
                    best = max(best, outputs[number, 0])
            for number in range(size):
                if table_rows[number, _IN_USE]:
                    outputs[number, 0] = np.exp(sharpness * (outputs[number, 0] - best))
                    total += outputs[number, 0]
            for number in range(size):
                row, output = table_rows[number], outputs[number]
                if row[_IN_USE]:
                    share = output[0] / total
                    action[0] += share * (output[1] * row[0] + output[2] * row[2])
                    action[1] += share * (output[1] * row[1] + output[2] * row[3])
                    for at in range(2, len(action)):
                        action[at] += share * output[at + 1]
        excess = max(np.sqrt(action[0] ** 2 + action[1] ** 2), np.float32(1))
        action[0], action[1] = action[0] / excess, action[1] / excess
        for at in range(len(action)):
            action[at] = min(max(action[at], -1), 1)


@compiled
def _score(weights: Array, row: Array, units: Array, outputs: Array) -> None:
    for at in range(_INPUTS):
        units[at] = row[_IN_USE + at]
    for unit in range(_HIDDEN):
        total = np.float32(0)
        for at in range(_INPUTS):
            total += weights[unit * _INPUTS + at] * row[_IN_USE + at]
        units[_INPUTS + unit] = max(total, np.float32(0))
    for output in range(len(outputs)):
        total, own = np.float32(0), weights[_INPUTS * _HIDDEN + output * _UNITS :]
        for at in range(_UNITS):
            total += own[at] * units[at]
        outputs[output] = total
