"""Compiled kernels, and the record arrays that they work on."""

import functools
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import register_jitable
from numpy.typing import DTypeLike, NDArray

from cosim.support.cache import cache_folder, recall, remember
from cosim.support.files import fingerprint

type Floats = NDArray[np.float64]
type Singles = NDArray[np.float32]
type Ints = NDArray[np.int64]
type Seeds = NDArray[np.uint64]
type Records = NDArray[Any]  # `nodes["x_m"]` in NumPy, `nodes[env, i].x_m` in a kernel
type Record = Any
type Stage = Callable[[], object]

# Kernels fill the arrays that they are given and cannot allocate. That spares them reference
# counting, which would otherwise cost more than the physics.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_PACKAGE = Path(__file__).parents[1]


class Span(NamedTuple):
    """The environments that a kernel works on. Cores share a batch by taking a span each."""

    first: int
    end: int


def record(**fields: DTypeLike) -> np.dtype[np.void]:
    """Make an aligned NumPy record type from field names and their types."""
    return np.dtype(list(fields.items()), align=True)


@functools.cache
def _kernel_folder() -> Path:
    # numba notices an edit to a kernel's own file only, not to the files of its callees.
    sources = sorted(_PACKAGE.rglob("*.py"))
    with_kernels = [
        path for path in sources if re.search(b"@kernel|@inlined|@called", path.read_bytes())
    ]
    return cache_folder() / "kernels" / fingerprint(with_kernels, sys.version, numba.__version__)


class _KernelStore(NullCache):  # type: ignore[misc]
    """numba's own store raises on a damaged file or a full disk, and two processes that fill its
    index at once can end up with each other's code.
    """

    def __init__(self, function: Callable[..., object], source: str = "") -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._own_code = function.__code__.co_code.hex() + source

    def _path(self, signature: object, context: Any) -> Path:
        key = fingerprint(self._own_code, str(signature), context.codegen().magic_tuple())
        return _kernel_folder() / f"{self._name}-{key}"

    def load_overload(self, signature: object, context: Any) -> Any:
        """Return the stored machine code for this signature, or None if there is none."""
        context.refresh()
        stored = recall(self._path(signature, context))
        return stored and CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: object, compiled: Any) -> None:
        """Store the machine code that was compiled for this signature."""
        remember(self._path(signature, compiled.target_context), dumps(compiled._reduce()))


def kernel[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Compile a function on first use. The machine code of cosim's own is kept on disk.

    That of others is not, since an edit to anything that they use would leave it stale.
    """
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    if Path(function.__code__.co_filename).is_relative_to(_PACKAGE):
        dispatcher._cache = _KernelStore(function)
    return cast(Callable[Arguments, Result], dispatcher)


def keep_on_disk(*modules: ModuleType) -> None:
    """Store the machine code of these modules' numba functions, which call nothing elsewhere."""
    source = fingerprint([Path(str(module.__file__)) for module in modules])
    for function in (each for module in modules for each in vars(module).values()):
        if numba.extending.is_jitted(function):
            function._cache = _KernelStore(function.py_func, source)


def inlined[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    return function


def called[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Like `inlined`, for a long function: a copy at each call would be slow to compile."""
    register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)
    return function


def bind[**Arguments, Result](
    compiled: Callable[Arguments, Result], *arguments: Arguments.args, **_: Arguments.kwargs
) -> Callable[[], Result]:
    """Tie a kernel to its arguments. Their types are looked up once, not at every call."""
    entry_point = cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
    return functools.partial(entry_point, *arguments)
