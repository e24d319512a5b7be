"""Kernels: functions written once, which run interpreted for one graph and compiled for millions.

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

unregistered: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    """Mark `function` as callable from compiled code."""
    unregistered.append(function)
    return function


def vector(length: int) -> Vector:
    """A vector of zeros."""
    return [0] * length


def matrix(rows: int, columns: int) -> Matrix:
    """A matrix of zeros."""
    return [[0] * columns for _ in range(rows)]
