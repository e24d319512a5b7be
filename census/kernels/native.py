"""Compile kernels with numba, and give the primitives their compiled bodies."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from census.kernels import bits, field, jit, linalg, native_bits, native_linalg, sampling
from census.kernels.field import PRIME
from census.kernels.native_callees import CalleeCompiler
from census.libraries import importing
from census.provenance import source_hash

with importing("numba"):
    import numba
    from llvmlite import ir
    from numba.cpython.unsafe.numbers import trailing_zeros
    from numba.extending import intrinsic, overload


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    while jit.unregistered:
        _implement(*jit.unregistered.popitem())
    dispatcher = numba.njit(error_model="numpy")(function)
    settings = numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES
    # Where this folder cannot be made there is no cache, since numba's other places would serve stale code.
    with suppress(RuntimeError):
        folder = _cache_folder(function, dispatcher.targetctx.codegen().magic_tuple())
        numba.config.CACHE_DIR = str(folder)
        numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
        dispatcher.enable_caching()
        # Two processes that save a function at once can swap its signatures' files. The second waits, and then loads.
        dispatcher.compile = FileLock(folder / f"{function.__name__}.lock")(dispatcher.compile)
    numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = settings
    return dispatcher


def _cache_folder(function: Callable[..., Any], processor: tuple[str, ...]) -> Path:
    """Return a folder that belongs to one version of all that `function` calls, on one kind of processor.

    numba notices edits to a function's own file only, and two machines that share a home would race for one file.
    """
    version = source_hash(function.__module__), source_hash(__name__), numba.__version__, processor
    return user_cache_path("sem-census") / hashlib.sha256(repr(version).encode()).hexdigest()[:32]


def compiled(function: jit.Function) -> jit.Function:
    """Return `function` as machine code, which is cached on disk. It may call any kernel."""
    return cast(jit.Function, _compiled(function))


def _implement(primitive: Callable[..., Any], body: Callable[..., Any]) -> None:
    options = {"error_model": "numpy", "pipeline_class": CalleeCompiler}
    overload(primitive, strict=False, jit_options=options)(lambda *types: body)


@intrinsic
def _split_product(context: Any, a: Any, b: Any) -> Any:
    """Return the low 61 bits of a·b plus the rest, which is a·b modulo 2^61 − 1 and below twice that."""

    def generate(context: Any, builder: Any, signature: Any, factors: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        product = builder.mul(builder.zext(factors[0], wide), builder.zext(factors[1], wide))
        low = builder.and_(builder.trunc(product, word), word(PRIME))
        return builder.add(low, builder.trunc(builder.lshr(product, wide(61)), word))

    return numba.int64(numba.int64, numba.int64), generate


def _mul(a: int, b: int, prime: int) -> int:
    if prime != PRIME:
        return a * b % prime
    total = _split_product(a, b)
    return total - PRIME if total >= PRIME else total


def _invert(a: int, prime: int) -> int:
    if a == 0:
        raise ZeroDivisionError("zero has no inverse")
    remainder, next_remainder, factor, next_factor = prime, a, 0, 1
    while next_remainder > 1:
        quotient = remainder // next_remainder
        remainder, next_remainder = next_remainder, remainder - quotient * next_remainder
        factor, next_factor = next_factor, factor - quotient * next_factor
    return next_factor + prime if next_factor < 0 else next_factor


_implement(jit.vector, lambda length: np.zeros(length, np.int64))
_implement(jit.matrix, lambda rows, columns: np.zeros((rows, columns), np.int64))
_implement(jit.word_bits, lambda: 63)
_implement(bits.size, lambda mask: native_bits.population(mask))
_implement(bits.lowest, lambda mask: trailing_zeros(np.int64(mask)))
_implement(field.mul, _mul)
_implement(field.invert, _invert)
_implement(sampling.shift_right, lambda word, places: np.int64(np.uint64(word) >> np.uint64(places)))
for _name in ("multiply", "inverse", "determinant", "rank", "row_reduce"):
    _implement(getattr(linalg, _name), getattr(native_linalg, _name))
