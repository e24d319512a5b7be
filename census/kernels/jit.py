"""A kernel is a function written once, which runs interpreted for one graph and compiled for millions.

A kernel is plain Python within numba's subset. Called as it is, it works on lists and unbounded integers,
so it takes graphs of any size and never imports numba. `native.compiled(kernel)` is the same function on
int64 arrays. Only the primitives (allocation, bit counts, field and matrix arithmetic) have two bodies.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

# Lists when interpreted, int64 arrays when compiled. Index matrices as matrix[i][j].
Vector: TypeAlias = Any
Matrix: TypeAlias = Any

Function = TypeVar("Function", bound=Callable[..., Any])

# numba has yet to be told of these functions. Each comes with the body that it is to compile.
unregistered: dict[Callable[..., Any], Callable[..., Any]] = {}


def kernel(function: Function) -> Function:
    """Mark `function` as callable from compiled code."""
    return compiled_as(function)(function)


def compiled_as(body: Callable[..., Any]) -> Callable[[Function], Function]:
    """Mark a function as callable from compiled code, where `body` stands in for it."""

    def mark(function: Function) -> Function:
        unregistered[function] = body
        return function

    return mark


def vector(length: int) -> Vector:
    """Return a vector of zeros."""
    return [0] * length


def matrix(rows: int, columns: int) -> Matrix:
    """Return a matrix of zeros."""
    return [[0] * columns for _ in range(rows)]


def word_bits() -> int:
    """Return how many bits a non-negative integer may have: 63 when compiled, and here as good as no limit."""
    return 1 << 20
