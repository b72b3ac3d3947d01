"""The passes through a stack of dense layers, each fused with its bias and its ReLU.

A BLAS library first copies both matrices into a layout of its own, which is costly at these
sizes. Here four rows of the result stay in registers.

`units` and `upstream` are [unit, padded batch]: the inputs, then each layer's outputs, member by
member. `table` has a row for each layer: its numbers of inputs and outputs, the first index of its
weights in `values`, and the first units of its inputs and of its outputs.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import register_jitable

from cosim_agents.arrays import Array
from cosim_agents.kernels import compiled
from cosim_agents.lanes import LANES, add_product, load, spread, store, where_positive

_inlined: Callable[[Callable[..., Any]], Callable[..., Any]] = register_jitable(
    forceinline=True, _nrt=False
)


@compiled
def forward(values: Array, table: Array, inputs: Array, units: Array, outputs: Array) -> None:
    """From inputs [feature, batch] to outputs [member, output, batch]."""
    members, _, batch = outputs.shape
    _copy(inputs, 0, units, 0, len(inputs), batch)
    for layer in range(len(table)):
        depth, height, weights, below, above = table[layer]
        for member in range(members):
            way = weights + member * height * depth, depth, 1
            biases = values[weights + members * height * depth + member * height :]
            source, target = below + (member * depth if layer else 0), above + member * height
            for column in range(0, batch, LANES):
                for top in range(0, height, 4):
                    rows = _four_rows(top, height)
                    first = biases[rows[0]], biases[rows[1]], biases[rows[2]], biases[rows[3]]
                    sums = _tile(first, values, rows, way, units, source, column, depth)
                    for at in range(4):
                        is_last = layer == len(table) - 1
                        value = sums[at] if is_last else where_positive(sums[at], sums[at])
                        store(units, (target + rows[at]) * units.shape[1] + column, value)
    for member in range(members):
        _copy(units, above + member * height, outputs[member], 0, height, batch)


@compiled
def backward(values: Array, table: Array, at_outputs: Array, units: Array, upstream: Array) -> None:
    """From the gradient at the outputs [member, output, batch] to that before each ReLU."""
    members, outputs, batch = at_outputs.shape
    for member in range(members):
        _copy(at_outputs[member], 0, upstream, table[-1, 4] + member * outputs, outputs, batch)
    for layer in range(len(table) - 1, 0, -1):
        height, depth, weights, below, above = table[layer]
        for member in range(members):
            way, source = (weights + member * height * depth, 1, height), above + member * depth
            for column in range(0, batch, LANES):
                for top in range(0, height, 4):
                    rows = _four_rows(top, height)
                    sums = _tile((0, 0, 0, 0), values, rows, way, upstream, source, column, depth)
                    for at in range(4):
                        place = (below + member * height + rows[at]) * units.shape[1] + column
                        store(upstream, place, where_positive(load(units, place), sums[at]))


@compiled
def sum_biases(table: Array, members: int, upstream: Array, batch: int, gradients: Array) -> None:
    """Write the biases' part of `gradients`, after `backward`."""
    for layer in range(len(table)):
        depth, height, weights, _, above = table[layer]
        for unit in range(members * height):
            total, row = numba.float32(0), upstream[above + unit]
            for sample in range(batch):
                total += row[sample]
            gradients[weights + members * height * depth + unit] = total


@_inlined
def _copy(source: Array, first: int, target: Array, to: int, rows: int, batch: int) -> None:
    for row in range(rows):
        read, written = source[first + row], target[to + row]
        for sample in range(batch):
            written[sample] = read[sample]


@_inlined
def _four_rows(top: int, height: int) -> tuple[int, int, int, int]:
    """Past the end, the last row is worked out again."""
    return top, min(top + 1, height - 1), min(top + 2, height - 1), min(top + 3, height - 1)


@_inlined
def _tile(
    first: Any,
    weights: Array,
    rows: Any,
    way: Any,
    units: Array,
    source: int,
    column: int,
    depth: int,
) -> Any:
    """Four rows of a product. `way` is the weights' first index, and their strides."""
    a, b, c, d = spread(first[0]), spread(first[1]), spread(first[2]), spread(first[3])
    start, per_row, per_term = way
    for term in range(depth):
        vector, at = load(units, (source + term) * units.shape[1] + column), start + term * per_term
        a = add_product(a, weights[numba.uintp(at + rows[0] * per_row)], vector)
        b = add_product(b, weights[numba.uintp(at + rows[1] * per_row)], vector)
        c = add_product(c, weights[numba.uintp(at + rows[2] * per_row)], vector)
        d = add_product(d, weights[numba.uintp(at + rows[3] * per_row)], vector)
    return a, b, c, d
