"""Test constraints that are written as formulas, at a random point of their model."""

from collections.abc import Sequence
from typing import Any

from flint import fmpz_mat, fmpz_mod_ctx

from census.algebra.formula import Formula, value_of
from census.algebra.polynomial import covariance_name, covariance_pairs
from census.constraints.slopes import MODULUS, Probe
from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.kernels.jit import Matrix

_RESIDUE = fmpz_mod_ctx(MODULUS)


def _determinant(rows: Sequence[Sequence[Any]]) -> Any:
    """Take the determinant over the integers, since elimination needs a field and the modulus is no prime."""
    return _RESIDUE(fmpz_mat([list(map(int, row)) for row in rows]).det())


def cut_out(formulas: Sequence[Formula], graph: MixedGraph, codimension: int) -> bool:
    """Return whether they vanish on the model with gradients of rank `codimension`, so that nearby they define it."""

    def values(sigma: Matrix) -> list[int]:
        symbols = {covariance_name(a, b): _RESIDUE(sigma[a][b]) for a, b in covariance_pairs(graph.n)}
        return [int(value_of(formula.tree, symbols, _RESIDUE, _determinant)) for formula in formulas]

    probe = Probe(graph, codimension)
    return not any(value % PRIME for value in values(probe.point)) and probe.rank(probe.slopes(values)) == codimension
