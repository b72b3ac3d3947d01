"""The private parts of numba that we call. Run these before widening its range.

Nothing here imports the modules that call them, so that a missing part is named, and is not an
error during collection.
"""

import contextlib
import pickle
import tomllib
from pathlib import Path

import numba
import pytest

JIT = "cosim/support/jit.py"


@contextlib.contextmanager
def relied_on(package, part, user):
    try:
        yield
    except Exception as error:
        pytest.fail(
            f"{package.__name__} {package.__version__} has dropped or changed {part}, on which "
            f"{user} relies. Adapt that file, or narrow the range in pyproject.toml. ({error!r})"
        )


def test_the_range_has_an_upper_bound():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    (wanted,) = (each for each in project["project"]["dependencies"] if each.startswith("numba"))
    assert "<" in wanted, "We call private parts of numba, so bound it from above."


def test_numba_compiles_without_reference_counting():
    with relied_on(numba, "the options _nrt and no_cfunc_wrapper", JIT):
        add = numba.njit(_nrt=False, no_cfunc_wrapper=True)(lambda a, b: a + b)
        assert add.compile((numba.int64, numba.int64))(1, 2) == 3
        assert not add.overloads[add.signatures[0]].target_context.enable_nrt


def test_numba_lets_us_store_and_load_machine_code():
    stored, loaded = {}, []

    def add(a, b):
        return a + b

    with relied_on(numba, "the dispatcher's _cache, or the pickling of a CompileResult", JIT):
        from numba.core.caching import NullCache
        from numba.core.compiler import CompileResult
        from numba.core.serialize import dumps

        class Store(NullCache):
            def load_overload(self, signature, context):
                context.refresh()
                if code := stored.get(context.codegen().magic_tuple()):
                    loaded.append(CompileResult._rebuild(context, *pickle.loads(code)))
                return code and loaded[-1]

            def save_overload(self, signature, compiled):
                stored[compiled.target_context.codegen().magic_tuple()] = dumps(compiled._reduce())

        for loads in (0, 1):
            dispatcher = numba.njit(add)
            dispatcher._cache = Store()
            assert (dispatcher(1, 2), len(stored), len(loaded)) == (3, 1, loads)
