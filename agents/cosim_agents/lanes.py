"""A vector of floats that numba keeps in two of the processor's registers.

numba vectorises plain loops, but cannot keep a tile of a matrix product in registers. These few
operations let `layers` do so. They check no index.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

_IS_FOR_HOST = not numba.config.CPU_NAME
LANES = 32 if _IS_FOR_HOST and binding.get_host_cpu_features().get("avx512f") else 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(numba.types.Type):  # type: ignore[misc]
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _spread(builder: Any, value: Any) -> Any:
    blank = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(blank, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


@_operation
def spread(_: Any, value: Any) -> Any:
    """The same number in every lane."""
    return _lanes(numba.float32), lambda _, builder, __, given: _spread(builder, given[0])


@_operation
def load(_: Any, array: Any, at: Any) -> Any:
    """The floats of a contiguous array from the flat index `at` on."""

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, array, *given), align=4)

    return _lanes(array, numba.intp), generate


@_operation
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    """Write a vector into a contiguous array, from the flat index `at` on."""

    def generate(context: Any, builder: Any, _: Any, given: Any) -> None:
        builder.store(given[2], _address(context, builder, array, *given[:2]), align=4)

    return numba.void(array, numba.intp, _lanes), generate


@_operation
def add_product(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """total + factor × vector, for a single number `factor`."""

    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(fused, [_spread(builder, given[1]), given[2], given[0]])

    return _lanes(_lanes, numba.float32, _lanes), generate


@_operation
def where_positive(_: Any, gate: Any, vector: Any) -> Any:
    """The vector in the lanes where the gate is above 0 or NaN, and 0 in the others."""

    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        is_open = builder.fcmp_unordered(">", given[0], _VECTOR(None))
        return builder.select(is_open, given[1], _VECTOR(None))

    return _lanes(_lanes, _lanes), generate
